package dev.troupe.app.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.AnswerCited;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.Review;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes a run for a person to read. */
public final class RunText {
    private static final int MAX_COMMAND_LINES = 15;
    static final String PASSED_WITH_KNOWN_FAILURES = "passed with known failures";

    private static final int MAX_ROWS = 40;

    private final RunView run;
    private final RunState state;

    public RunText(RunView run) {
        this.run = run;
        this.state = run.state();
    }

    public String heading() {
        String time = Durations.rounded(state.activeMillis());
        return "Run " + state.id() + " "
                + switch (run.status()) {
                    case RUNNING -> "is running";
                    case SUCCEEDED -> "succeeded in " + time;
                    case PLANNED -> "made a plan in " + time;
                    case PAUSED -> "is paused after " + time;
                    case INTERRUPTED, CANCELLED -> "was " + run.status().label() + " after " + time;
                    case FAILED -> "failed after " + time;
                }
                + "." + (run.reason() == null ? "" : " " + run.reason());
    }

    public String report() {
        TextTable facts = new TextTable()
                .row(
                        run.isInvestigation() ? "Question" : "Goal",
                        Text.line(state.start().goal(), 100));
        if (run.branch() != null) {
            facts.row("Branch", run.branch() + ", from " + state.start().base().substring(0, 8));
        }
        if (state.start().mode() == RunStarted.Mode.RUN) {
            facts.row("Result", run.summary());
        }
        VerifyFinished verdict = run.verdict();
        if (verdict != null) {
            verdict.checks()
                    .forEach(check -> facts.row(
                            "Verify",
                            outcome(check)
                                    + Text.line(check.command().strip().replace("\n", "; "), 90)
                                    + (check.by() == RunEvent.Author.USER
                                            ? ""
                                            : " (named by the " + Text.label(check.by()) + ")")));
            if (verdict.tests() != null) {
                facts.row(
                        "Tests",
                        verdict.tests().result().describe() + "; on the base "
                                + verdict.tests().base().describe()
                                + (verdict.losesTests() ? ". FAILED: tests are gone or skipped" : ""));
            }
        } else if (run.verdictIsStale()) {
            facts.row(
                    "Verify",
                    "the branch has changed since verify, so it is not verified. Check it with: troupe resume "
                            + state.id());
        } else if (run.status() == RunStatus.SUCCEEDED && run.branch() != null) {
            facts.row("Verify", "none was set, so nothing checked the whole result");
        }
        run.nodes()
                .forEach(node -> facts.row(
                        "Node", node.node() + ", " + Text.count(node.slots(), "slot") + runningOn(node.node())));
        if (state.agents().usage().tokens() > 0) {
            facts.row("Usage", usage(state.agents().usage()));
        }
        return paragraphs(
                heading() + "\n" + facts.toString().indent(2).stripTrailing(),
                tasks(),
                learnt(),
                verdict == null ? "" : VerifyFailureText.explain(verdict, state.id()),
                assumptions(),
                review(),
                warnings(),
                run.isInvestigation() ? answer() : "");
    }

    private String learnt() {
        return state.learning().commands().entrySet().stream()
                .map(learnt -> "The command that was learnt for " + learnt.getKey() + ":\n"
                        + startOf(learnt.getValue()).indent(4).stripTrailing())
                .collect(joining("\n\n"));
    }

    /** A learnt command can be a whole program, which would push the verdict off the screen. */
    private String startOf(String command) {
        long left = command.lines().count() - MAX_COMMAND_LINES;
        return left <= 1
                ? command
                : command.lines().limit(MAX_COMMAND_LINES).collect(joining("\n")) + "\n[" + left
                        + " more lines are in: troupe status " + state.id() + " --json]";
    }

    /** Words a verdict, as {@code red} if it is not green. */
    public static String outcome(VerifyFinished verdict, String red) {
        return verdict.excusesFailures() ? PASSED_WITH_KNOWN_FAILURES : verdict.green() ? "passed" : red;
    }

    private static String outcome(VerifyFinished.Check check) {
        if (check.passed()) {
            return check.exit() == 0 ? "passed: " : PASSED_WITH_KNOWN_FAILURES + " (exit " + check.exit() + "): ";
        }
        return check.exit() == 0 ? "FAILED (exit 0, with failing tests): " : "FAILED (exit " + check.exit() + "): ";
    }

    private String review() {
        Review review = run.review();
        if (review == null) {
            return "";
        }
        int more = review.findings().size() - MAX_ROWS;
        return "Review: " + Text.line(review.summary(), 1000)
                + review.findings().stream()
                        .limit(MAX_ROWS)
                        .map(finding -> "\n  - " + Text.line(finding.place() + ": " + finding.text(), 1000))
                        .collect(joining())
                + (more > 0 ? "\n  and " + more + " more; --json lists them all" : "")
                + (review.wasGivenUp() ? "\n  Try it again with: troupe resume " + state.id() + " --review on" : "");
    }

    private String assumptions() {
        List<String> all = state.planning().assumptions();
        return all.isEmpty()
                ? ""
                : all.stream().map(text -> "\n  - " + Text.line(text, 1000)).collect(joining("", "Assumptions:", ""));
    }

    public String warnings() {
        List<String> all = state.warnings();
        String more =
                all.size() > MAX_ROWS ? "\n  and " + (all.size() - MAX_ROWS) + " more; --json lists them all" : "";
        return all.isEmpty()
                ? ""
                : all.stream()
                        .limit(MAX_ROWS)
                        .map(warning -> "\n  - " + Text.line(warning, 1000))
                        .collect(joining("", "Warnings:", more));
    }

    private String runningOn(String node) {
        List<String> tasks = state.tasks().in(TaskState.Phase.WORKING).stream()
                .map(TaskState::id)
                .filter(id -> node.equals(state.nodes().placeOf(id)))
                .toList();
        return tasks.isEmpty() ? "" : ": " + Text.some(tasks, 8);
    }

    public static String usage(Usage usage) {

        return Text.number(usage.inputTokens()) + " tokens in (" + usage.cachedPercent() + "% cached), "
                + Text.number(usage.outputTokens()) + " out, "
                + (usage.costUsd() == null ? "price unknown" : Text.dollars(usage.costUsd()));
    }

    /** Returns an investigation's answer, and what the check of its citations found. */
    public String answer() {
        List<AnswerCited.Citation> citations = requireNonNullElse(state.citations(), List.of());
        List<String> wrong = citations.stream()
                .filter(citation -> !citation.valid())
                .map(citation -> citation.path() + ":" + citation.line())
                .toList();
        String checked = wrong.isEmpty()
                ? "Checked " + Text.count(citations.size(), "citation") + ": each names a line that exists."
                : "No such line exists for " + wrong.size() + " of " + Text.count(citations.size(), "citation") + ": "
                        + Text.some(wrong, 20);
        String quoted = citations.stream()
                .filter(citation -> citation.text() != null)
                .limit(MAX_ROWS)
                .map(citation -> "  " + citation.path() + ":" + citation.line() + "  "
                        + Text.line(requireNonNull(citation.text()), 120) + "\n")
                .collect(joining());
        return run.summary().isBlank()
                ? findings()
                : paragraphs(run.summary(), citations.isEmpty() ? "" : quoted + checked);
    }

    /** With no answer, what the investigators found is still worth reading. */
    private String findings() {
        String reports = state.tasks().listed().stream()
                .filter(task -> !state.report(task).isBlank())
                .limit(MAX_ROWS)
                .map(task -> task.id() + " (" + task.status().label() + "):\n"
                        + state.report(task).indent(2).stripTrailing())
                .collect(joining("\n\n"));
        return reports.isEmpty()
                ? ""
                : "There is no answer yet. The investigators' reports, with their citations unchecked:\n\n" + reports;
    }

    /** A task's shards share one row. */
    private String tasks() {
        Map<String, List<TaskState>> groups = new LinkedHashMap<>();
        state.tasks()
                .listed()
                .forEach(task -> groups.computeIfAbsent(task.spec().id(), id -> new ArrayList<>())
                        .add(task));
        boolean onNodes = !state.nodes().known().isEmpty();
        TextTable table = new TextTable().row("TASK", "STATUS", "STEPS", "FILES", onNodes ? "NODE" : "", "");
        groups.entrySet().stream().limit(MAX_ROWS).forEach(group -> {
            List<TaskState> tasks = group.getValue();
            TaskState first = tasks.get(0);
            Map<TaskStatus, Long> counts = tasks.stream()
                    .collect(Collectors.groupingBy(TaskState::status, TreeMap::new, Collectors.counting()));
            String status = counts.size() == 1
                    ? label(first.status())
                    : counts.entrySet().stream()
                            .map(count -> count.getValue() + " " + label(count.getKey()))
                            .collect(joining(", "));
            long files = tasks.stream()
                    .filter(TaskState::isDone)
                    .mapToLong(task -> task.landing().changes().size())
                    .sum();
            String remark =
                    first.shard() != null || tasks.size() > 1 ? Text.count(tasks.size(), "shard") : remark(first);
            table.row(
                    group.getKey(),
                    status,
                    Text.number(tasks.stream().mapToLong(run::steps).sum()),
                    Text.number(files),
                    onNodes
                            ? NodeText.of(
                                    state, tasks.stream().map(TaskState::id).toList())
                            : remark,
                    onNodes ? remark : "");
        });
        String more = groups.size() > MAX_ROWS
                ? "\n  and " + Text.count(groups.size() - MAX_ROWS, "more task") + "; --json lists them all"
                : "";
        return groups.isEmpty() ? "" : table.toString().indent(2).stripTrailing() + more;
    }

    private String label(TaskStatus status) {
        return status == TaskStatus.RUNNING && run.status() != RunStatus.RUNNING ? "stopped" : status.label();
    }

    private String remark(TaskState task) {
        if (task.isUnfinished() || task.id().equals(AgentIds.ANSWER)) {
            return "";
        }
        String reason = task.ending() == null ? null : task.ending().reason();
        return Text.line(
                reason == null && run.steps(task) > 0 ? state.report(task) : requireNonNullElse(reason, ""), 70);
    }

    static String paragraphs(String... parts) {
        return Stream.of(parts).filter(part -> !part.isBlank()).collect(joining("\n\n"));
    }
}
