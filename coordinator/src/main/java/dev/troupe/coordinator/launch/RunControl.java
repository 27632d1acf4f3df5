package dev.troupe.coordinator.launch;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.model.http.KeyCommands;
import dev.troupe.agent.runtime.SecretFiles;
import dev.troupe.config.models.Models;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Secrets;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.journal.Inbox;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Steers a run from another process. Each method throws a {@link UserError} for what cannot be done. */
public final class RunControl {
    private static final int MAX_TEXT_CHARACTERS = 8000;

    private final RunFolder run;
    private final RunState state;

    public RunControl(RunFolder run) {
        this.run = run;
        this.state = RunState.read(run);
    }

    public void answer(String approval, boolean granted) {
        List<String> waiting =
                state.approvals().values().stream().map(ApprovalRequested::id).toList();
        if (!waiting.contains(approval)) {
            throw new UserError("no approval '" + Text.line(approval, 40) + "' waits in the run " + run.id() + ". "
                    + (waiting.isEmpty() ? "None does." : "These do: " + Text.some(waiting, 10)));
        }
        send(granted ? Inbox.Action.APPROVE : Inbox.Action.DENY, approval, "");
    }

    /**
     * Sends a message, which the agent reads in its next turn, or in its first if it has not started. A message to a
     * task reaches each of its shards.
     */
    public void tell(String agent, String text, Repository repository) {
        if (text.isBlank() || text.length() > MAX_TEXT_CHARACTERS) {
            throw new UserError("a message is 1 to " + Text.count(MAX_TEXT_CHARACTERS, "character")
                    + ". Put anything longer in a file, and name it.");
        }
        checkOpen();
        Set<String> open = new TreeSet<>();
        state.tasks().listed().stream()
                .filter(task -> !task.status().hasEnded() && task.spec().prompt() != null)
                .forEach(task -> open.addAll(List.of(task.id(), task.spec().id())));
        state.agents().views().forEach((id, view) -> {
            if (view.ended() == null && view.assignment().brief() != null) {
                open.add(id);
            }
        });
        if (!open.contains(agent)) {
            throw new UserError("no agent '" + Text.line(agent, 60) + "' is at work or waiting in the run " + run.id()
                    + ". " + (open.isEmpty() ? "None is." : "These are: " + Text.some(open, 20)));
        }
        send(Inbox.Action.TELL, agent, secrets(repository, state).redact(text.strip()));
    }

    /** Returns the secrets of the environment, and of the files that a run copies. */
    public static Secrets secrets(Repository repository, RunState state) {
        Map<String, String> environment = repository.environment();
        Models models = new Models(
                environment,
                null,
                null,
                Configuration.load(Map.of(), environment, null).catalogue());
        SecretFiles files = new SecretFiles(repository, new KeyCommands(models, environment).secrets(List.of()));
        state.planning().all().forEach(plan -> files.including(requireNonNullElse(plan.copy(), List.of())));
        return files.including(Settings.defaults().resuming(state.options()).texts(Option.COPY));
    }

    /** @param task a task, a shard, or null for the whole run */
    public void cancel(@Nullable String task) {
        checkOpen();
        if (task != null) {
            List<TaskState> open = state.tasks().listed().stream()
                    .filter(known -> !known.status().hasEnded())
                    .toList();
            if (open.stream()
                    .noneMatch(known ->
                            known.id().equals(task) || known.spec().id().equals(task))) {
                throw new UserError("no task '" + Text.line(task, 60) + "' is running or pending in the run " + run.id()
                        + ". "
                        + (open.isEmpty()
                                ? "None is."
                                : "These are: "
                                        + Text.some(
                                                open.stream().map(TaskState::id).toList(), 20)));
            }
        }
        send(Inbox.Action.CANCEL, task, "");
    }

    private void checkOpen() {
        checkOpen(state);
    }

    private void checkOpen(RunState state) {
        if (state.status(false).isFinal()) {
            throw new UserError("the run " + run.id() + " has ended ("
                    + state.status(false).label() + "). To go on with it: troupe resume " + run.id() + " --retry");
        }
    }

    /** Posts a message. If no process is driving the run, this one records the message in the journal itself. */
    private void send(Inbox.Action action, @Nullable String target, String text) {
        run.inbox().post(action, target, text);
        // The run may have ended since its state was read, and then the message came too late.
        deliver(run).ifPresent(this::checkOpen);
    }

    /** Records what waits in the inbox, unless another process holds the run. Returns the state that it found. */
    static Optional<RunState> deliver(RunFolder run) {
        return Journal.tryOpen(run.journal()).map(journal -> {
            try (journal) {
                List<Inbox.Message> messages = run.inbox().messages();
                RunState found = RunState.replay(journal::replay);
                journal.appendNow(RunMachine.steerAtRest(found, messages));
                messages.forEach(run.inbox()::remove);
                return found;
            }
        });
    }
}
