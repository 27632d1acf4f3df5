package dev.troupe.benchmarks;

import dev.troupe.benchmarks.EvalTrial.Mode;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Runs the evaluation with the user's own model, from the root of a checkout, and prints Markdown tables. */
record Eval(List<EvalCase> cases, List<Mode> modes, List<String> flags) {
    private static final String USAGE = "usage: benchmarks/run eval --model PROVIDER/ID [--mode single|coordinated]"
            + " [other options of troupe run, each with a value] [CASE...]";

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try {
            parse(List.of(arguments), EvalCase.all(Path.of("benchmarks", "eval")))
                    .run(Path.of("troupe").toAbsolutePath());
        } catch (UserError e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    static Eval parse(List<String> arguments, List<EvalCase> all) {
        List<EvalCase> cases = new ArrayList<>();
        List<Mode> modes = List.of(Mode.values());
        List<String> flags = new ArrayList<>();
        for (Deque<String> rest = new ArrayDeque<>(arguments); !rest.isEmpty(); ) {
            String word = rest.remove();
            if (!word.startsWith("-")) {
                cases.add(named(word, all));
                continue;
            }
            String[] option = word.split("=", 2);
            String value = option.length == 2 ? option[1] : rest.poll();
            if (value == null) {
                throw new UserError(USAGE);
            } else if (option[0].equals("--mode")) {
                modes = List.of(DocumentNode.scalar("--mode", value).choice(Mode.class));
            } else {
                flags.addAll(List.of(option[0], value));
            }
        }
        // A key that happens to be set must not be spent unasked.
        if (!flags.contains("--model")) {
            throw new UserError("Name the model to evaluate.\n" + USAGE);
        }
        if (cases.isEmpty()) {
            all.stream().filter(test -> test.sourcePackage() == null).forEach(cases::add);
        }
        return new Eval(cases.stream().distinct().toList(), modes, flags);
    }

    private static EvalCase named(String name, List<EvalCase> all) {
        return all.stream()
                .filter(test -> test.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new UserError("There is no case '" + name + "'. There are: "
                        + String.join(", ", all.stream().map(EvalCase::name).toList())));
    }

    private void run(Path launcher) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("troupe-eval-");
        System.err.println("The repositories, journals and logs stay in " + folder);
        System.out.println(EvalResult.HEADING);
        List<EvalResult> results = new ArrayList<>();
        for (Mode mode : modes) {
            for (EvalCase test : cases) {
                EvalResult result = new EvalTrial(launcher, test, mode, folder).run(flags);
                results.add(result);
                System.out.println(result.row());
                if (result.run().path("status").asText().equals("paused")) {
                    System.err.println(test.name() + " paused: "
                            + result.run().path("reason").asText());
                }
            }
        }
        System.out.println("\n" + EvalResult.TOTALS_HEADING);
        modes.forEach(mode -> System.out.println(EvalResult.totals(mode, results)));
    }
}
