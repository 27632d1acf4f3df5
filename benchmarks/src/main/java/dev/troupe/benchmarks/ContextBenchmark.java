package dev.troupe.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How small a first request is, and how much of a long task's input a provider can cache. */
final class ContextBenchmark {
    private static final int PAGES = 120;

    private ContextBenchmark() {}

    static void measure(Bench bench) throws IOException, InterruptedException {
        Map<String, String> pages = new TreeMap<>();
        for (int page = 0; page < PAGES; page++) {
            pages.put(
                    "page" + page + ".txt",
                    ("Page " + page + " has a line that says something of no great weight.\n").repeat(55));
        }
        Path small = bench.repository(Map.of("README.md", "A small project.\n", "src/app.py", "print(1)\n"));
        Path large = bench.repository(pages);
        for (String provider : List.of("anthropic", "openai", "compatible")) {
            try (FakeModelServer model = new FakeModelServer()) {
                String flags = "--model " + provider + "/scripted --base-url " + model.baseUrl(provider);
                bench.run(small, "tasks: {id: first, prompt: Print 2.}", flags);
                Bench.report(
                        "An editing agent's first request, " + provider,
                        model.of("first").get(0).body().toString().getBytes(UTF_8).length / 1000.0,
                        "kB");

                model.on(
                        "reader",
                        request -> request.step() < PAGES
                                ? FakeReply.call("read", "path", "page" + request.step() + ".txt")
                                : FakeReply.say("Done."));
                bench.run(
                        large,
                        "tasks: {id: reader, prompt: Read it all., limits: {steps: 130, tokens: 9000000}}",
                        flags + " --context-tokens 32000");
                List<FakeRequest> requests = model.requests().stream()
                        .filter(request -> request.agent().startsWith("reader"))
                        .toList();
                double cached = requests.stream()
                                .mapToDouble(FakeRequest::cached)
                                .sum()
                        / requests.stream().mapToDouble(FakeRequest::tokens).sum();
                Bench.report("Cached input over 120 steps in 32,000 tokens, " + provider, 100 * cached, "%");
            }
        }
    }
}
