package dev.troupe.benchmarks;

import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;

/** A program that can do a {@link Work} in a repository, and keeps a record of it. */
enum Contender {
    TROUPE {
        @Override
        String prepare(Work work, Path repository, Path scratch, String baseUrl) throws IOException {
            StringBuilder plan = new StringBuilder("tasks:\n");
            for (int agent = 0; agent < work.agents(); agent++) {
                plan.append("  - {id: t" + agent + ", kind: investigate, prompt: Read the files.}\n");
            }
            return "\"$TROUPE\" run --plan '" + Files.writeString(scratch.resolve("plan.yaml"), plan) + "'"
                    + " --model compatible/scripted --base-url " + baseUrl
                    + " --approve auto --parallel " + work.agents() + " --max-agents " + work.agents()
                    + " --context-tokens " + Work.CONTEXT_TOKENS + " --agent-steps " + (work.reads() + 1)
                    + " --agent-tokens 100000000 --max-tokens 10000000000";
        }

        @Override
        long recordedReads(Path repository, Path scratch) {
            AtomicLong reads = new AtomicLong();
            try (JournalReader journal = new RunFolders(repository.resolve(".git"))
                    .find(RunFolders.LATEST)
                    .reader()) {
                journal.read(0, entry -> {
                    if (entry.event() instanceof ToolFinished tool && !tool.error()) {
                        reads.incrementAndGet();
                    }
                });
            }
            return reads.get();
        }
    },

    LANGGRAPH {
        @Override
        String prepare(Work work, Path repository, Path scratch, String baseUrl) {
            return "node '" + Path.of("benchmarks/peer/agents.js").toAbsolutePath() + "' " + baseUrl + " '"
                    + scratch.resolve(CHECKPOINTS) + "' " + work.agents() + " " + Work.CONTEXT_TOKENS;
        }

        @Override
        long recordedReads(Path repository, Path scratch) {
            String query =
                    "select count(*) from writes where channel = 'messages' and instr(value, '" + Work.MARK + "')";
            try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + scratch.resolve(CHECKPOINTS));
                    Statement statement = database.createStatement();
                    ResultSet rows = statement.executeQuery(query)) {
                return rows.next() ? rows.getLong(1) : 0;
            } catch (SQLException e) {
                throw new IllegalStateException("The peer's checkpoints cannot be read.", e);
            }
        }
    };

    private static final String CHECKPOINTS = "checkpoints.db";

    /** @param diskBytes all that it left behind, wherever that is */
    record Figures(double launchSeconds, double stepMillis, Bench.Cost cost, long diskBytes) {}

    /** Returns the command that does the work. */
    abstract String prepare(Work work, Path repository, Path scratch, String baseUrl) throws IOException;

    abstract long recordedReads(Path repository, Path scratch);

    /** Does the work once, and checks that the model saw every read and that the record holds it. */
    Figures perform(Work work, Bench bench, Path repository) throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory(bench.folder(), "scratch-");
        try (TimedModel model = new TimedModel(work)) {
            String command = prepare(work, repository, scratch, model.baseUrl());
            long bytesBefore = Folders.bytes(bench.folder());
            Bench.Cost cost = bench.cost(repository, command);
            long diskBytes = Folders.bytes(bench.folder()) - bytesBefore;
            model.checkDone();
            long reads = recordedReads(repository, scratch);
            if (reads != (long) work.agents() * work.reads()) {
                throw new IllegalStateException(this + " recorded " + reads + " reads for " + work + ".");
            }
            double launchSeconds = (double) (model.firstRequestNanos() - cost.startedNanos()) / 1e9;
            return new Figures(launchSeconds, model.meanGapMillis(), cost, diskBytes);
        }
    }
}
