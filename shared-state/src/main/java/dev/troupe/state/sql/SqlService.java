package dev.troupe.state.sql;

import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.memory.FileIds;
import dev.troupe.state.run.BranchTip;
import dev.troupe.support.io.Resources;
import dev.troupe.support.text.UserError;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Read-only SQL over all runs and memories of a repository. Thread-safe, and cheap to construct. */
public final class SqlService {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);
    /**
     * Limits the queries that run at once, and so their total memory. The time limit of a waiting query starts when it
     * runs.
     */
    private static final Semaphore RUNNING = new Semaphore(8, true);

    private final RunFolders runs;
    private final Function<String, @Nullable BranchTip> tips;
    private final Duration timeLimit;
    private volatile List<String> warnings = List.of();

    /** Creates a service that does not look at branches, and so reports each verdict as the journal has it. */
    SqlService(RunFolders runs) {
        this(runs, run -> null);
    }

    /** @param tips gives the tip of a run's branch now, or null if it has none */
    public SqlService(RunFolders runs, Function<String, @Nullable BranchTip> tips) {
        this(runs, tips, TIME_LIMIT);
    }

    SqlService(RunFolders runs, Function<String, @Nullable BranchTip> tips, Duration timeLimit) {
        this.tips = tips;
        this.runs = runs;
        this.timeLimit = timeLimit;
    }

    /**
     * Runs a query for the user.
     *
     * @param files the current files, for the column {@code stale}. They are looked up only if the query reads that
     *     column.
     * @throws UserError if the query is refused, is invalid or takes too long
     */
    public QueryResult query(String sql, FileIds files, int maxRows) {
        return answer(null, sql, files, maxRows);
    }

    /** Runs a query for an agent. The content of other agents' turns is returned as null. */
    public QueryResult queryAs(String run, String agent, String sql, FileIds files, int maxRows) {
        return answer(new QueryingAgent(run, agent), sql, files, maxRows);
    }

    /** A sentence for each journal that the last query had to leave out. */
    public List<String> warnings() {
        return warnings;
    }

    /** The tables, their columns and some examples. */
    public static String schema() {
        return Resources.text(SqlService.class, "schema.txt");
    }

    /** How many times this process has read a run's journal for this repository. */
    long journalReads() {
        return Projection.of(runs).journalReads();
    }

    private QueryResult answer(@Nullable QueryingAgent asker, String sql, FileIds files, int maxRows) {
        SelectCheck.check(sql);
        Projection projection = Projection.of(runs);
        long ticket = projection.ticket();
        RUNNING.acquireUninterruptibly();
        try {
            for (boolean rebuild = false; ; rebuild = true) {
                try (Projection.Session session = projection.open(ticket, rebuild)) {
                    warnings = session.warnings();
                    return new BoundedQuery(session, asker, files, tips, timeLimit).run(sql, maxRows);
                } catch (SQLException e) {
                    if (rebuild) {
                        throw new UserError(
                                "cannot use " + projection.file() + " (" + QueryErrors.causeOf(e)
                                        + "). Check that you may write there and that the disk has room. The file is safe to delete.",
                                e);
                    }
                }
            }
        } finally {
            RUNNING.release();
        }
    }
}
