package dev.troupe.benchmarks;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The tokens of one migration with {@code learn}, beside agents for every shard and one agent for all of it. */
final class LearnBenchmark {
    private static final int FILES = 1000;
    private static final int PER_SHARD = 5;
    private static final List<Integer> ODD = List.of(17, 230, 444, 701, 958);
    private static final String USUAL_CALL = "OldLog.write";
    private static final String ODD_CALL = "getattr(OldLog, 'write')";
    private static final String PROMPT = "prompt: Replace each call of OldLog.write with Log.info., ";
    private static final String SHARDED = "tasks: {id: calls, each: {glob: '*.py', per: " + PER_SHARD + "}, " + PROMPT
            + "check: '! grep -Hn OldLog \"$@\"'";

    private LearnBenchmark() {}

    static void measure(Bench bench) throws IOException, InterruptedException {
        long agents = tokens(bench, "agents for every shard", SHARDED + "}");
        long one = tokens(
                bench,
                "one agent",
                "tasks: {id: one, " + PROMPT + "check: '! git grep OldLog', limits: {steps: 500, tokens: 90M}}");
        long learnt = tokens(bench, "learn", SHARDED + ", learn: true}");
        Bench.report("learn, against agents for every shard", 100.0 * learnt / agents, "%");
        Bench.report("learn, against one agent", 100.0 * learnt / one, "%");
    }

    private static long tokens(Bench bench, String how, String plan) throws IOException, InterruptedException {
        Map<String, String> files = new TreeMap<>();
        for (int file = 0; file < FILES; file++) {
            files.put(
                    path(file),
                    "def step" + file + "(item):\n    " + (ODD.contains(file) ? ODD_CALL : USUAL_CALL)
                            + "(item)\n    return item\n");
        }
        Path repository = bench.repository(files);
        try (FakeModelServer model = new FakeModelServer()) {
            model.on("calls\\.\\d+", LearnBenchmark::shard)
                    .on(
                            "one",
                            request -> request.step() < FILES / PER_SHARD
                                    ? edits(request.step(), false)
                                    : FakeReply.say("Done."))
                    .on(
                            "calls\\.learn",
                            FakeReply.call("submit_command", "run", "perl -pi -e 's/OldLog\\.write/Log.info/' \"$@\""));
            bench.run(repository, plan, "--model compatible/scripted --base-url " + model.baseUrl("compatible"));
            bench.shell(repository, "test $(\"$TROUPE\" diff | grep -c '^+    Log.info(item)$') = " + FILES);
            long tokens = model.billedInput() + model.billedOutput();
            Bench.report("1,000 files by " + how, (double) tokens, "tokens");
            Bench.report("1,000 files by " + how, model.requests().size(), "calls");
            return tokens;
        }
    }

    /** An agent makes all its edits in one step and then reports, which is the least that it could spend. */
    private static FakeReply shard(FakeRequest request) {
        int shard = Integer.parseInt(request.agent().substring("calls.".length())) - 1;
        return request.step() > 0
                ? FakeReply.say("Done.")
                : edits(shard, request.text().contains("This command has been run already"));
    }

    private static FakeReply edits(int shard, boolean onlyOdd) {
        return FakeReply.together(IntStream.range(shard * PER_SHARD, (shard + 1) * PER_SHARD)
                .filter(file -> !onlyOdd || ODD.contains(file))
                .mapToObj(file -> FakeReply.call(
                        "edit",
                        "path",
                        path(file),
                        "old",
                        ODD.contains(file) ? ODD_CALL : USUAL_CALL,
                        "new",
                        "Log.info"))
                .toArray(FakeReply[]::new));
    }

    private static String path(int file) {
        return String.format(Locale.ROOT, "m%04d.py", file);
    }
}
