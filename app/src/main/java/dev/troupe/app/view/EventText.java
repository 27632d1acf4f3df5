package dev.troupe.app.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentLimited;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.AgentWarned;
import dev.troupe.state.event.AgentEvent.ApprovalAnswered;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ContextMasked;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.DelegationAnswered;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ModelRequested;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.AgentEvent.PlanSubmitted;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.MemoryEvent.MemoryAdded;
import dev.troupe.state.event.MemoryEvent.MemoryForgotten;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.AgentPlaced;
import dev.troupe.state.event.RunEvent.AnswerCited;
import dev.troupe.state.event.RunEvent.BranchRewritten;
import dev.troupe.state.event.RunEvent.BranchRewritten.TakenOff;
import dev.troupe.state.event.RunEvent.BranchSet;
import dev.troupe.state.event.RunEvent.CancelAsked;
import dev.troupe.state.event.RunEvent.ChatClosed;
import dev.troupe.state.event.RunEvent.ChatSaid;
import dev.troupe.state.event.RunEvent.LandingDeferred;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.LandingStaged;
import dev.troupe.state.event.RunEvent.NodeJoined;
import dev.troupe.state.event.RunEvent.NodeLeft;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.RunFollows;
import dev.troupe.state.event.RunEvent.RunResumed;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.TaskAdded;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.event.RunEvent.TaskRequeued;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.event.RunEvent.UserTold;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes an event in one line. Every kind of event needs an entry here. */
public final class EventText {
    private static final int WIDTH = 140;
    private static final Map<Class<?>, Function<Event, String>> LINES = new HashMap<>();

    static {
        on(RunStarted.class, event -> Text.label(event.mode()) + " from " + commit(event.base()) + ": " + event.goal());
        on(
                RunResumed.class,
                event -> "resumed"
                        + (event.plan() != null
                                ? " with a new plan"
                                : event.retry() ? " to retry what is unfinished" : ""));
        on(RunEnded.class, event -> event.status().label() + reason(event.reason()));
        on(
                PlanSubmitted.class,
                event -> "submitted a plan: "
                        + (event.plan().keepChanges() ? "its own changes " : "")
                        + Text.some(
                                event.plan().tasks().stream().map(Plan.Task::id).toList(), 8));
        on(
                PlanAccepted.class,
                event -> event.tasks() == 0
                        ? "the planner's own changes are all the work"
                        : "the plan has " + Text.count(event.tasks(), "task"));
        on(
                RunEvent.PlanTried.class,
                event -> "tried the plan"
                        + (event.problems().isEmpty()
                                ? ""
                                : ": " + Text.count(event.problems().size(), "finding") + " for the planner, such as: "
                                        + event.problems()
                                                .get(0)
                                                .lines()
                                                .findFirst()
                                                .orElse("")));
        on(RunEvent.PlanEdited.class, event -> "the user edited the plan");
        on(
                RunEvent.ShardsPicked.class,
                event -> (event.examples() ? "learns from " : "samples ") + Text.some(event.shards(), 5));
        on(
                RunEvent.SampleEnded.class,
                event -> "the sample has run; the rest is " + Text.count(event.shards(), "shard") + ", at about "
                        + Text.count(event.tokens(), "token"));
        on(AgentEvent.CommandLearnt.class, event -> "learnt the command: " + event.command());
        on(
                RunEvent.TaskRechecked.class,
                event -> "its old check " + (event.passed() ? "passes" : "fails") + " on the result");
        on(RunEvent.TaskAbandoned.class, event -> "failed: " + event.reason());
        on(BranchSet.class, event -> "the branch is at " + commit(event.commit()));
        on(
                RunEvent.RunSplit.class,
                event -> "split into " + Text.count(event.pieces().size(), "piece"));
        on(
                RunEvent.PieceVerified.class,
                event -> "verify " + RunText.outcome(event.verdict(), "is red") + " on " + event.branch());
        on(RunEvent.PushStarted.class, event -> "pushing " + event.branch() + " to " + event.remote());
        on(RunEvent.BranchPushed.class, event -> "pushed " + event.branch() + " at " + commit(event.commit()));
        on(RunEvent.PullRequestSaved.class, event -> (event.created() ? "opened " : "updated ") + event.url());
        on(BranchRewritten.class, EventText::rewrite);
        on(TaskRequeued.class, event -> "its commit " + commit(event.commit()) + " is to land on the new base");
        on(RunFollows.class, event -> "follows up on " + event.run() + ": " + event.goal());
        on(TaskAdded.class, event -> "added");
        on(
                TaskSharded.class,
                event -> Text.count(
                                event.shards().stream()
                                        .mapToLong(shard -> shard.files().size())
                                        .sum(),
                                "file") + " in " + Text.count(event.shards().size(), "shard")
                        + (event.waits().isEmpty() ? "" : ", in order"));
        on(TaskClosed.class, event -> event.status().label() + reason(event.reason()));
        on(LandingStaged.class, event -> "merged as " + commit(event.commit()));
        on(LandingDeferred.class, event -> "waits while another task mends " + Text.some(event.paths(), 3));
        on(
                LandingReturned.class,
                event -> event.conflicts().isEmpty()
                        ? "sent back: it turns verify red"
                        : "sent back: it conflicts in " + Text.some(event.conflicts(), 3));
        on(
                TaskLanded.class,
                event -> "landed " + Text.count(event.changes().size(), "file") + " as " + commit(event.commit()));
        on(RunEvent.SetupStarted.class, event -> "setup started" + onNode(event.node()) + ": " + event.command());
        on(
                RunEvent.SetupFinished.class,
                event -> "setup" + outcome(event.exit(), event.timedOut()) + onNode(event.node()) + " ("
                        + Durations.rounded(event.millis()) + "): " + event.command());
        on(RunEvent.VerifyStarted.class, event -> "verify started: " + event.command());
        on(VerifyFinished.class, EventText::verdict);
        on(NodeJoined.class, event -> "node " + event.node() + " joined, with " + Text.count(event.slots(), "slot"));
        on(NodeLeft.class, event -> "node " + event.node() + " left: " + event.reason());
        on(AgentPlaced.class, event -> "runs on " + event.node() + ", attempt " + event.attempt());
        on(ChatSaid.class, ChatSaid::text);
        on(UserTold.class, event -> "the user says: " + event.text());
        on(CancelAsked.class, event -> "the user cancels it");
        on(AgentEvent.FindingAdded.class, event -> "found in " + event.place() + ": " + event.text());
        on(ChatClosed.class, event -> "closed");
        on(
                AnswerCited.class,
                event -> event.citations().stream()
                                .filter(AnswerCited.Citation::valid)
                                .count() + " of " + Text.count(event.citations().size(), "citation") + " exist");
        on(
                AgentAssigned.class,
                event -> "started from " + commit(event.assignment().base()));
        on(AgentReopened.class, event -> "goes on from " + commit(event.base()));
        on(AgentTold.class, event -> event.text().isBlank() ? "(nothing to add)" : event.text());
        on(
                AgentLimited.class,
                event -> "its limits are now " + Text.count(event.limits().steps(), "step") + ", "
                        + Durations.exact(event.limits().millis()) + ", "
                        + Text.count(event.limits().tokens(), "token") + " and "
                        + Text.dollars(event.limits().dollars()));
        on(AgentWarned.class, event -> "warning: " + event.text());
        on(RunEvent.RunWarned.class, event -> "warning: " + event.text());
        on(AgentBlocked.class, event -> "waits: " + event.reason());
        on(AgentEnded.class, event -> event.status().label() + reason(event.reason()));
        on(CommandFinished.class, EventText::command);
        on(
                ModelRequested.class,
                event -> (event.summary() ? "a summary" : "step " + event.step()) + ", about "
                        + Text.count(event.estimatedTokens(), "token"));
        on(
                ModelReplied.class,
                event -> event.reply().calls().isEmpty()
                        ? event.reply().text()
                        : event.reply().calls().stream().map(EventText::call).collect(joining("; ")));
        on(ModelFailed.class, event -> "the model call failed: " + event.message());
        on(ContextMasked.class, event -> "masked " + Text.count(event.turns().size(), "old result"));
        on(ContextSummarised.class, event -> "summarised its older turns");
        on(ToolStarted.class, event -> call(new ToolCall(event.call(), event.tool(), event.arguments(), null)));
        on(ToolFinished.class, event -> event.tool() + (event.error() ? " failed: " : ": ") + event.text());
        on(NoteAdded.class, event -> (event.remember() ? "remembers: " : "notes: ") + event.text());
        on(ApprovalRequested.class, event -> "asks for approval " + event.id() + ": " + event.command());
        on(ApprovalAnswered.class, event -> "approval " + event.id() + (event.granted() ? " granted" : " denied"));
        on(
                DelegationAsked.class,
                event -> "delegates to "
                        + Text.some(
                                event.children().stream()
                                        .map(DelegationAsked.Child::id)
                                        .toList(),
                                5));
        on(DelegationAnswered.class, DelegationAnswered::text);
        on(MemoryAdded.class, MemoryAdded::text);
        on(MemoryForgotten.class, event -> "forgot " + event.id());
    }

    private EventText() {}

    private static <E extends Event> void on(Class<E> type, Function<E, String> line) {
        LINES.put(type, event -> line.apply(type.cast(event)));
    }

    public static Set<Class<?>> described() {
        return LINES.keySet();
    }

    public static String of(Event event) {
        return Text.line(
                requireNonNull(LINES.get(event.getClass())).apply(event),
                event instanceof AgentWarned
                                || event instanceof RunEvent.RunWarned
                                || event instanceof AgentBlocked
                                || event instanceof NodeLeft
                        ? 6 * WIDTH
                        : WIDTH);
    }

    public static String subject(VerifyFinished.Purpose purpose) {
        return purpose == VerifyFinished.Purpose.BATCH ? "a batch" : "the " + Text.label(purpose);
    }

    static String call(ToolCall call) {
        return Stream.of("command", "run", "pattern", "path", "query", "prompt", "text", "reason")
                .filter(call.arguments()::hasNonNull)
                .findFirst()
                .map(name -> call.name() + " "
                        + Text.line(call.arguments().path(name).asText(), WIDTH))
                .orElse(call.name());
    }

    private static String rewrite(BranchRewritten event) {
        String tasks = Text.some(event.takenOff().stream().map(TakenOff::task).toList(), 3);
        String what = switch (event.cause()) {
            case ONTO ->
                "moved onto " + commit(event.base()) + (tasks.isEmpty() ? "" : ", with " + tasks + " to follow");
            case REDO -> "took " + tasks + " off, to be done again";
            case DROP -> "dropped " + tasks;
        };
        return what + "; the tip was " + commit(event.from());
    }

    private static String verdict(VerifyFinished event) {
        String time = Durations.rounded(
                event.checks().stream().mapToLong(VerifyFinished.Check::millis).sum());
        String red = event.checks().stream()
                .filter(check -> !check.passed())
                .map(VerifyFinished.Check::command)
                .collect(joining("; "));
        String subject = event.purpose() == VerifyFinished.Purpose.BASE
                ? "the base, before any change"
                : subject(event.purpose());
        return "verify " + RunText.outcome(event, "is red") + " on " + subject + " (" + time + ")"
                + (event.green() ? "" : ": " + (red.isEmpty() ? "tests are gone or skipped" : red));
    }

    private static String command(CommandFinished event) {
        if (event.purpose() == CommandFinished.Purpose.MARKERS) {
            return event.passed() ? "no conflict markers are left" : "conflict markers are left in " + event.output();
        }
        String outcome = outcome(event.exit(), event.timedOut());
        return Text.label(event.purpose()) + outcome + " (" + Durations.rounded(event.millis()) + "): "
                + event.command();
    }

    private static String outcome(int exit, boolean timedOut) {
        return timedOut ? " ran out of time" : exit == 0 ? " passed" : " exited with " + exit;
    }

    private static String onNode(@Nullable String node) {
        return node == null ? "" : " on " + node;
    }

    private static String reason(@Nullable String reason) {
        return reason == null ? "" : ": " + reason;
    }

    private static String commit(String id) {
        return id.substring(0, 8);
    }
}
