package dev.troupe.coordinator.verify;

import dev.troupe.config.settings.Allowance;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.verify.TestResults.Tally;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.event.RunEvent.VerifyFinished.Check;
import dev.troupe.state.event.RunEvent.VerifyFinished.Finding;
import dev.troupe.state.model.TestComparison;
import dev.troupe.support.text.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what the verify commands did into a verdict, by comparing their tests with the base's. It has no effects. */
public final class VerdictBuilder {
    private static final int MAX_NAMES_IN_WARNING = 5;
    private static final int MAX_MESSAGES = 50;

    /** Runners report a fault outside any test as a test of such a name, which is rightly gone once it is mended. */
    private static final Pattern NO_TEST =
            Pattern.compile(".*\\.(|initializationError|executionError|classMethod|TestMain)");

    private record Baseline(int exit, @Nullable TestResults tests) {}

    private final Job.Verify job;
    private final Map<String, Baseline> baselines = new HashMap<>();

    public VerdictBuilder(Job.Verify job) {
        this.job = job;
        for (Check check : job.base() == null ? List.<Check>of() : job.base().checks()) {
            baselines.put(
                    check.command(),
                    new Baseline(
                            check.exit(),
                            check.testResults() == null ? null : TestResults.decode(check.testResults())));
        }
    }

    /** The base is compared with itself, so each of its failures is a known one. */
    private Baseline baselineOf(CommandRun run) {
        return job.base() == null
                ? new Baseline(run.exit(), run.tests())
                : baselines.getOrDefault(run.command(), new Baseline(0, null));
    }

    /** A test whose name others share has failed if fewer of that name pass than on the base. */
    Set<String> newFailures(CommandRun run) {
        TestResults base = orNone(baselineOf(run).tests());
        return select(
                orNone(run.tests()),
                (name, now) -> (now.failing() && !base.of(name).failing())
                        || ((now.failing() || now.retried())
                                && now.passed() < base.of(name).passed()));
    }

    private Set<String> knownFailures(CommandRun run) {
        Set<String> known = select(orNone(run.tests()), (name, now) -> now.failing());
        known.removeAll(newFailures(run));
        return known;
    }

    private Finding findingOf(CommandRun run) {
        if (!newFailures(run).isEmpty() || run.timedOut()) {
            return Finding.FAILED;
        } else if (run.exit() == 0) {
            return Finding.PASSED;
        } else if (knownFailures(run).isEmpty() || run.exit() > baselineOf(run).exit()) {
            // A higher exit code than the base's stands for something else, such as a crash.
            return Finding.FAILED;
        } else if (!run.explained() || counts(List.of(orNone(run.tests()))).passed() == 0) {
            return Finding.STOPPED_EARLY;
        }
        return job.runPolicy().allow().contains(Allowance.KNOWN_FAILURES) ? Finding.EXCUSED : Finding.KNOWN_FAILURES;
    }

    /** @param noticed the warnings from running the commands */
    public VerifyFinished verdict(String tree, List<CommandRun> runs, List<String> noticed) {
        List<Check> checks = runs.stream()
                .map(run -> new Check(
                        run.command(),
                        job.runPolicy().verifyBy(),
                        run.exit(),
                        run.output(),
                        run.millis(),
                        findingOf(run),
                        job.base() == null && run.tests() != null ? run.tests().encode() : null))
                .toList();
        Set<String> warnings = new LinkedHashSet<>(noticed);
        TestComparison tests = compare(runs, warnings);
        if (job.base() != null) {
            job.base().warnings().stream()
                    .filter(warning -> warning.startsWith(ReportFinder.UNREADABLE) && !noticed.contains(warning))
                    .forEach(warning -> warnings.add("On the base: " + warning));
        }
        Set<String> excused = new TreeSet<>();
        Set<String> excusedCommands = new HashSet<>();
        for (int i = 0; i < runs.size(); i++) {
            Set<String> known = checks.get(i).passed() ? knownFailures(runs.get(i)) : Set.of();
            if (!known.isEmpty()) {
                excused.addAll(known);
                excusedCommands.add(runs.get(i).command());
            }
        }
        if (!excused.isEmpty()) {
            warnings.add("Verify excused " + Text.count(excused.size(), "test") + " that failed on the base too: "
                    + Text.some(excused, MAX_NAMES_IN_WARNING) + ". " + KeepGoingAdvice.of(excusedCommands));
        }
        if (tests != null && tests.lossAllowed() && !tests.lost().isEmpty()) {
            warnings.add("Verify allowed fewer tests. Gone or skipped since the base: "
                    + tests.lost().some(MAX_NAMES_IN_WARNING) + ".");
        }
        return new VerifyFinished(
                job.commit(), job.purpose(), job.runPolicy().verify(), checks, tree, tests, List.copyOf(warnings));
    }

    private @Nullable TestComparison compare(List<CommandRun> runs, Set<String> warnings) {
        List<TestResults> base = runs.stream()
                .flatMap(run -> Stream.ofNullable(baselineOf(run).tests()))
                .toList();
        List<TestResults> result =
                runs.stream().flatMap(run -> Stream.ofNullable(run.tests())).toList();
        if (base.isEmpty() && result.isEmpty()) {
            return null;
        }
        SortedMap<String, String> failed = new TreeMap<>();
        Set<String> known = new TreeSet<>();
        for (CommandRun run : runs) {
            newFailures(run)
                    .forEach(name -> failed.put(name, orNone(run.tests()).messageOf(name)));
            known.addAll(knownFailures(run));
        }
        Map<String, String> messages = new LinkedHashMap<>();
        failed.entrySet().stream().limit(MAX_MESSAGES).forEach(test -> messages.put(test.getKey(), test.getValue()));
        return new TestComparison(
                counts(base),
                counts(result),
                TestComparison.Names.of(failed.keySet()),
                TestComparison.Names.of(known),
                TestComparison.Names.of(lost(base, result, failed.keySet(), warnings)),
                messages,
                job.runPolicy().allow().contains(Allowance.FEWER_TESTS));
    }

    /**
     * Tests may move between commands, and a renamed test looks like one that is gone beside one that is new. So tests
     * that are gone are lost only if they outnumber the new ones. A test that is now skipped is lost in any case.
     */
    private static Set<String> lost(
            List<TestResults> base, List<TestResults> result, Set<String> failed, Set<String> warnings) {
        Set<String> names = new HashSet<>();
        Stream.concat(base.stream(), result.stream()).forEach(tests -> names.addAll(tests.names()));
        names.removeIf(name -> failed.contains(name) && sum(base, name, Tally::passed) > 0);
        Set<String> lost = new TreeSet<>();
        Set<String> gone = new TreeSet<>();
        Set<String> newMethods = new HashSet<>();
        int balance = 0;
        for (String name : names) {
            ToIntFunction<Tally> ran = tally ->
                    tally.passed() + (tally.failing() && !NO_TEST.matcher(name).matches() ? 1 : 0);
            int moreRan = sum(result, name, ran) - sum(base, name, ran);
            int moreSkipped = sum(result, name, Tally::skipped) - sum(base, name, Tally::skipped);
            if (moreRan < 0 && moreSkipped > 0) {
                lost.add(name);
            } else if (moreRan < 0) {
                gone.add(name);
                balance += moreRan;
            } else if (moreRan + Math.min(0, moreSkipped) > 0) {
                newMethods.add(methodOf(name));
                balance += moreRan + Math.min(0, moreSkipped);
            }
        }
        List<String> unmatched = gone.stream()
                .filter(name -> !newMethods.contains(methodOf(name)))
                .toList();
        if (balance < 0) {
            lost.addAll(unmatched.isEmpty() ? gone : unmatched);
        } else if (balance > 0 && !unmatched.isEmpty()) {
            warnings.add("These tests are gone. More are new, so they were taken for renamed: "
                    + Text.some(unmatched, MAX_NAMES_IN_WARNING) + ".");
        }
        return lost;
    }

    private static String methodOf(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private static int sum(List<TestResults> commands, String name, ToIntFunction<Tally> count) {
        return commands.stream().map(tests -> tests.of(name)).mapToInt(count).sum();
    }

    private static TestComparison.Counts counts(List<TestResults> commands) {
        List<Tally> all = commands.stream()
                .flatMap(tests -> tests.names().stream().map(tests::of))
                .toList();
        return new TestComparison.Counts(
                all.stream().mapToInt(Tally::passed).sum(),
                (int) all.stream().filter(Tally::failing).count(),
                all.stream().mapToInt(Tally::skipped).sum());
    }

    private static Set<String> select(TestResults tests, BiPredicate<String, Tally> wanted) {
        return tests.names().stream()
                .filter(name -> wanted.test(name, tests.of(name)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static TestResults orNone(@Nullable TestResults tests) {
        return tests == null ? new TestResults() : tests;
    }
}
