package dev.troupe.coordinator.simulation;

import static dev.troupe.coordinator.simulation.Invariant.NOTHING_ACKNOWLEDGED_IS_LOST;
import static dev.troupe.coordinator.simulation.Invariant.NO_BASH_CALL_RUNS_TWICE;
import static dev.troupe.coordinator.simulation.Invariant.NO_FINISHED_CALL_IS_PAID_TWICE;

import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentMachine;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.Turn;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.CancelAsked;
import dev.troupe.state.event.RunEvent.UserTold;
import dev.troupe.state.journal.Inbox;
import dev.troupe.state.model.Reply;
import dev.troupe.state.run.RunState;
import dev.troupe.workspace.git.Refs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Watches one run's journal and effects, and checks the invariants against books of its own. */
final class Referee {
    /** A request, by the reply that it follows. */
    private record Question(String agent, int attempt, Reply after) {}

    private final Accounts accounts;
    private final Landings landings;
    private final Verdicts verdicts;
    private final Listings listings;
    private final Savings savings;
    private final Map<Reply, Question> asked;
    private final Set<Question> answered = new HashSet<>();
    private final Set<String> bashRecorded = new HashSet<>();
    private final Set<String> bashRun = new HashSet<>();
    private final Set<String> messages = new HashSet<>();
    private final Map<String, List<String>> unread = new HashMap<>();
    private RunState state;

    /** @param source of a fork, the referee of the run that it was cut from; else null */
    Referee(Scenario scenario, FakeGit git, Referee source) {
        accounts = new Accounts(scenario);
        landings = new Landings(scenario, git);
        verdicts = new Verdicts(scenario, git);
        savings = new Savings(scenario);
        listings = new Listings(git, landings);
        asked = source == null ? new HashMap<>() : source.asked;
    }

    RunState state() {
        return state;
    }

    void recorded(JournalEntry entry) {
        RunState before = state;
        state = RunState.fold(state, entry);
        verdicts.recorded(entry, before, state);
        listings.recorded(entry, before, state);
        accounts.recorded(entry);
        savings.recorded(entry, state);
        landings.recorded(entry, state);
        if (entry.event() instanceof ModelReplied replied) {
            answered.add(asked.get(replied.reply()));
        } else if (entry.event() instanceof ToolStarted started) {
            NO_BASH_CALL_RUNS_TWICE.require(bashRecorded.add(started.call()), () -> started + " was started before");
        } else if (entry.event() instanceof UserTold told) {
            heard(told.id());
            unread.computeIfAbsent(entry.agent(), agent -> new ArrayList<>()).add(told.text());
        } else if (entry.event() instanceof CancelAsked cancel) {
            heard(cancel.id());
        } else if (entry.event() instanceof AgentTold told && unread.containsKey(entry.agent())) {
            unread.get(entry.agent()).remove(told.text());
        }
    }

    private void heard(String message) {
        NOTHING_ACKNOWLEDGED_IS_LOST.require(messages.add(message), () -> message + " counts twice");
    }

    void acknowledged(Inbox.Message message) {
        boolean kept = message.action() == Inbox.Action.TELL || message.action() == Inbox.Action.CANCEL;
        NOTHING_ACKNOWLEDGED_IS_LOST.require(
                !kept || messages.contains(message.id()), () -> message + " is not in the journal");
    }

    void loaded(AgentState agent) {
        String snapshot = landings.snapshotOf(agent.id());
        NOTHING_ACKNOWLEDGED_IS_LOST.require(
                agent.snapshot().equals(snapshot),
                () -> agent.id() + " restarts from " + agent.snapshot() + ", and its files are " + snapshot);
    }

    void decided(AgentMachine.Decision decision) {
        String agent = decision.state().id();
        if (decision.effect() instanceof AgentEffect.CallModel && unread.containsKey(agent)) {
            List<String> missed = new ArrayList<>(unread.get(agent));
            for (AgentEvent event : decision.events()) {
                missed.remove(event instanceof AgentTold told ? told.text() : "");
            }
            NOTHING_ACKNOWLEDGED_IS_LOST.require(missed.isEmpty(), () -> agent + " goes on without " + missed);
        }
    }

    void sent(ModelRequest request, int attempt, ModelOutcome outcome) {
        Reply last = null;
        for (Turn turn : request.turns()) {
            last = turn instanceof Turn.Assistant said ? said.reply() : last;
        }
        // With every turn summarised away, two different steps look alike.
        if (last == null && request.turns().size() > 1) {
            return;
        }
        Question question = new Question(request.agent(), attempt, last);
        NO_FINISHED_CALL_IS_PAID_TWICE.require(!answered.contains(question), () -> question + " has its reply");
        if (outcome instanceof ModelOutcome.Answered answer) {
            asked.put(answer.reply(), question);
        }
    }

    void bashRuns(String call) {
        NO_BASH_CALL_RUNS_TWICE.require(bashRecorded.contains(call), () -> call + " runs before it is recorded");
        NO_BASH_CALL_RUNS_TWICE.require(bashRun.add(call), () -> call + " runs again");
    }

    void processStarts() {
        accounts.processStarts();
        // What was recorded as started may have run, whichever process or run started it.
        bashRun.addAll(bashRecorded);
    }

    void billedInput(long tokens) {
        accounts.billed(tokens, 0);
    }

    void billedOutput(long tokens) {
        accounts.billed(0, tokens);
    }

    void swapped(String commit) {
        landings.swapped(commit, state);
    }

    void userCommitted(String commit) {
        landings.userCommitted(commit);
    }

    void userWithdrew(String commit) {
        landings.userWithdrew(commit);
    }

    void checkBranch(Refs.Branch branch, boolean over) {
        landings.checkBranch(branch, state, over);
    }
}
