package dev.troupe.state.sql;

import dev.troupe.config.Resources;
import dev.troupe.config.UserError;
import dev.troupe.state.Runs;
import dev.troupe.state.memory.FileIds;
import dev.troupe.state.run.BranchTip;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Read-only SQL over all runs and memories of a repository. Thread-safe, and cheap to construct. */
public final class Sql {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);
    /** Each query's memory is bounded, and this bounds their sum. Others wait, and their time starts later. */
    private static final Semaphore RUNNING = new Semaphore(8, true);

    private final Runs runs;
    private final Function<String, @Nullable BranchTip> tips;
    private final Duration timeLimit;
    private volatile List<String> warnings = List.of();

    /** For a caller that does not look at branches, and so takes each verdict as the journal has it. */
    Sql(Runs runs) {
        this(runs, run -> null);
    }

    /** @param tips gives the tip of a run's branch now, or null if it has none */
    public Sql(Runs runs, Function<String, @Nullable BranchTip> tips) {
        this(runs, tips, TIME_LIMIT);
    }

    Sql(Runs runs, Function<String, @Nullable BranchTip> tips, Duration timeLimit) {
        this.tips = tips;
        this.runs = runs;
        this.timeLimit = timeLimit;
    }

    /**
     * Answers a person.
     *
     * @param files what {@code stale} is judged against; asked only if the query reads that column
     * @throws UserError if the query is refused, is invalid or takes too long
     */
    public Rows query(String sql, FileIds files, int mostRows) {
        return answer(null, sql, files, mostRows);
    }

    /** Answers an agent. What belongs to another agent's turns is null. */
    public Rows queryAs(String run, String agent, String sql, FileIds files, int mostRows) {
        return answer(new Asker(run, agent), sql, files, mostRows);
    }

    /** A sentence for each journal that the last query had to leave out. */
    public List<String> warnings() {
        return warnings;
    }

    /** The tables, their columns and some examples. */
    public static String schema() {
        return Resources.text(Sql.class, "schema.txt");
    }

    /** How many times this process has read a run's journal for this repository. */
    long journalReads() {
        return Projection.of(runs).journalReads();
    }

    private Rows answer(@Nullable Asker asker, String sql, FileIds files, int mostRows) {
        QueryText.check(sql);
        Projection projection = Projection.of(runs);
        long ticket = projection.ticket();
        RUNNING.acquireUninterruptibly();
        try {
            for (boolean rebuild = false; ; rebuild = true) {
                try (Projection.Session session = projection.open(ticket, rebuild)) {
                    warnings = session.warnings();
                    return new Query(session, asker, files, tips, timeLimit).run(sql, mostRows);
                } catch (SQLException e) {
                    if (rebuild) {
                        throw new UserError(
                                "cannot use " + projection.file() + " (" + Refusals.causeOf(e)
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
