package dev.troupe.app.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.troupe.state.event.AgentEvent.AgentTold.Coverage;
import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.Review;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.DiffPattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of a pull request, in Markdown, for a whole run or for one of its pieces. */
public final class RunReport {
    /** GitHub takes 65,536 characters. */
    public static final int MAX_BYTES = 60_000;

    private static final int MAX_ITEMS = 64;
    private static final int CHARACTERS_PER_ITEM = 256;
    private static final int MAX_PATTERN_CHARACTERS = 3000;
    private static final int MAX_COMMANDS = 8;
    private static final int MAX_COMMAND_LINES = 12;
    private static final int MAX_COMMAND_CHARACTERS = 800;

    /**
     * What the pull request holds.
     *
     * @param byModel the patterns of what models wrote in it
     * @param commands the commands that made its changes
     * @param piece null if it is the whole run
     * @param verdict null if nothing has verified it
     */
    public record Contents(
            List<FileChange> files,
            List<DiffPattern> patterns,
            List<DiffPattern> byModel,
            List<AppliedCommand> commands,
            @Nullable Piece piece,
            @Nullable VerifyFinished verdict) {}

    private final RunView run;
    private final RunState state;
    private final Contents contents;
    private final int maxItems;

    private RunReport(RunView run, Contents contents, int maxItems) {
        this.run = run;
        this.state = run.state();
        this.contents = contents;
        this.maxItems = maxItems;
    }

    /** If the text is too long, every section is made shorter, so that none is lost. */
    public static String of(RunView run, Contents contents, int maxBytes) {
        for (int maxItems = MAX_ITEMS; ; maxItems /= 2) {
            String text = new RunReport(run, contents, maxItems).text();
            if (maxItems == 0 || text.getBytes(UTF_8).length <= maxBytes) {
                return text;
            }
        }
    }

    private String text() {
        int room = maxItems * CHARACTERS_PER_ITEM;
        String goal = Text.clip(state.start().goal(), room / 4)
                .lines()
                .map(line -> Markdown.prose(line, room))
                .collect(joining("\n"));
        return RunText.paragraphs(
                verdict(),
                section("Goal", goal),
                section("This piece", piece()),
                section("Checks", checks()),
                section("Warnings", list(state.warnings().stream().map(text -> Markdown.prose(text, 1000)))),
                section("Review", review()),
                section("What is left", left()),
                section(
                        "Assumptions",
                        list(state.planning().assumptions().stream().map(text -> Markdown.prose(text, 600)))),
                section("Commands that made the change", commands()),
                section("What a model wrote", modelTasks(), patterns(contents.byModel(), " --by model")),
                section("Changes by pattern", patterns(contents.patterns(), "")),
                section("Cost", cost()));
    }

    private String verdict() {
        VerifyFinished verdict = contents.verdict();
        return "**" + (verdict == null ? "This is not verified" : "Verify " + RunText.outcome(verdict, "failed"))
                + ".** "
                + (run.status() == RunStatus.SUCCEEDED
                        ? ""
                        : "The run's status is " + run.status().label() + ". ")
                + Text.count(contents.files().size(), "file") + " changed.";
    }

    private static String section(String heading, String... parts) {
        String body = RunText.paragraphs(parts);
        return body.isEmpty() ? "" : "## " + heading + "\n\n" + body;
    }

    private String list(Stream<String> items) {
        List<String> all = items.toList();
        return all.stream().limit(maxItems).map(item -> "- " + item).collect(joining("\n"))
                + (all.size() > maxItems ? "\n- and " + Text.number(all.size() - maxItems) + " more" : "");
    }

    /** @param flags what makes {@code troupe diff --patterns} show the same changes */
    private String patterns(List<DiffPattern> patterns, String flags) {
        if (patterns.isEmpty()) {
            return "";
        }
        int room = Math.min(MAX_PATTERN_CHARACTERS, maxItems * CHARACTERS_PER_ITEM);
        return RunText.paragraphs(
                DiffPattern.fit(patterns, room)
                        ? ""
                        : "These are the commonest and the rarest of " + Text.count(patterns.size(), "pattern") + ". "
                                + Markdown.code("troupe diff " + state.id() + " --patterns" + flags)
                                + " shows all of the run's.",
                Markdown.block("diff", DiffPattern.text(patterns, room)));
    }

    private String commands() {
        int max = Math.min(MAX_COMMANDS, maxItems);
        int more = contents.commands().size() - max;
        return RunText.paragraphs(
                contents.commands().stream().limit(max).map(RunReport::command).collect(joining("\n\n")),
                more > 0 ? "This leaves out " + Text.count(more, "more command") + "." : "");
    }

    private static String command(AppliedCommand command) {
        String origin = switch (command.origin()) {
            case GIVEN_PLAN -> "from the plan that the run was given";
            case PLANNER -> "which a model wrote";
            case EDITED -> "which a model drafted and the user changed";
            case LEARNT -> "which a model wrote from the first shards";
        };
        String whole = command.text().strip();
        String shown = Text.clip(whole.lines().limit(MAX_COMMAND_LINES).collect(joining("\n")), MAX_COMMAND_CHARACTERS);
        long left = whole.lines().count() - shown.lines().count();
        return Markdown.code(command.task()) + " ran this command, " + origin + ":\n\n"
                + Markdown.block("sh", shown + (left > 0 ? "\n[" + Text.count(left, "more line") + " left out]" : ""));
    }

    private static String names(List<String> names) {
        return Text.some(names.stream().map(Markdown::code).toList(), 5);
    }

    private String piece() {
        Piece piece = contents.piece();
        if (piece == null) {
            return "";
        }
        return "This is one piece of a larger change."
                + (piece.owners().isEmpty() ? "" : " Its files belong to " + names(piece.owners()) + ".")
                + (piece.needs().isEmpty()
                        ? " It needs no other piece."
                        : " Merge it after " + names(piece.needs()) + ". Only its last commit is its own.");
    }

    private String modelTasks() {
        Set<String> included = contents.files().stream().map(FileChange::path).collect(Collectors.toSet());
        List<String> items = new ArrayList<>();
        for (TaskState task : state.tasks().listed()) {
            List<String> paths = task.landing().changes().stream()
                    .filter(change -> task.isDone() && state.authorship().isByModel(task.id(), change))
                    .map(FileChange::path)
                    .filter(path -> contents.piece() == null || included.contains(path))
                    .toList();
            if (!paths.isEmpty()) {
                items.add(Markdown.code(task.id()) + " in " + names(paths) + ". Its own account: "
                        + Markdown.prose(state.report(task), 300));
            }
        }
        if (!items.isEmpty() || !contents.byModel().isEmpty()) {
            return list(items.stream());
        }
        List<String> written = contents.commands().stream()
                .filter(AppliedCommand::isByModel)
                .map(AppliedCommand::task)
                .distinct()
                .toList();
        return written.isEmpty()
                ? "No model edited a file."
                : "A model wrote the command" + (written.size() == 1 ? "" : "s") + " of " + names(written)
                        + ", and edited no file directly.";
    }

    private String checks() {
        VerifyFinished verdict = contents.verdict();
        if (verdict == null) {
            return contents.piece() == null && run.verdictIsStale()
                    ? "The branch has changed since verify, so it is not verified."
                    : "No verify command has checked this.";
        }
        VerifyFinished base = state.integration().verdicts().get(state.start().base());
        Map<String, Boolean> onBase = new HashMap<>();
        Stream.ofNullable(base)
                .flatMap(known -> known.checks().stream())
                .forEach(check -> onBase.put(check.command(), check.finding() == VerifyFinished.Finding.PASSED));
        String commands = list(verdict.checks().stream()
                .map(check -> outcome(check)
                        + (onBase.containsKey(check.command())
                                ? onBase.get(check.command()) ? " (green on the base)" : " (red on the base)"
                                : "")
                        + ": " + Markdown.code(check.command().strip().replace("\n", "; "))));
        return RunText.paragraphs(
                commands,
                verdict.tests() == null
                        ? ""
                        : Markdown.block(
                                "text", Text.clip(verdict.describeTests(maxItems / 4 + 1), 200 + maxItems * 64)));
    }

    private static String outcome(VerifyFinished.Check check) {
        return switch (check.finding()) {
            case PASSED -> "Passed";
            case EXCUSED -> "Passed with known failures";
            case KNOWN_FAILURES, STOPPED_EARLY, FAILED -> "**Failed**";
        };
    }

    private String review() {
        Review review = run.review();
        if (review == null) {
            return "";
        }
        return RunText.paragraphs(
                reviewLead(review) + Markdown.prose(review.summary(), 200 + maxItems * 32),
                list(review.findings().stream()
                        .map(finding -> Markdown.code(finding.place()) + ": " + Markdown.prose(finding.text(), 500))));
    }

    /** The summary itself says if the review did not finish, or covers only a part of the change. */
    private static String reviewLead(Review review) {
        Coverage coverage = review.coverage();
        if (!review.isDone()) {
            return "";
        } else if (coverage == null) {
            return "A model reviewed the change: ";
        }
        return switch (coverage) {
            case DIFF -> "A model was shown the diff of every file: ";
            case PATTERNS -> "A model was shown one example of each kind of changed line: ";
            case PART -> "A model reviewed the result. ";
        };
    }

    private String left() {
        String tasks = list(state.tasks().listed().stream()
                .filter(task -> !task.isDone())
                .map(task -> Markdown.code(task.id()) + " (" + task.status().label() + ")"
                        + (task.shard() == null
                                ? ""
                                : " in " + names(task.shard().files()))
                        + (task.ending() == null || task.ending().reason() == null
                                ? ""
                                : ": " + Markdown.prose(task.ending().reason(), 300))));
        return run.status() == RunStatus.SUCCEEDED && tasks.isEmpty()
                ? "Nothing."
                : RunText.paragraphs("The run's status is " + run.status().label() + ".", tasks);
    }

    private String cost() {
        Usage usage = state.agents().usage();
        return "The Troupe run " + Markdown.code(state.id()) + " took " + Durations.rounded(state.activeMillis())
                + (usage.tokens() == 0 ? " and called no model." : " and used " + RunText.usage(usage) + ".");
    }
}
