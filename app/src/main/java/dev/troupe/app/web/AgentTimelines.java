package dev.troupe.app.web;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.view.AgentActivity;
import dev.troupe.app.view.RunJson;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.RunState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Records when each agent worked and what it spent in all its attempts. Time counts only while a process drives the
 * run.
 */
final class AgentTimelines {
    record Span(long from, long to) {}

    /** The timeline of one agent. Each of its delegates has its own. */
    static final class Timeline {
        private final List<Span> spans = new ArrayList<>();
        private boolean open;
        private Spent spent = Spent.NOTHING;
        private String lastStep = "";

        /** @param now where a span that is still open ends, or null to end it at the agent's last event */
        List<Span> spans(@Nullable Long now) {
            List<Span> all = new ArrayList<>(spans);
            if (open && now != null) {
                all.set(all.size() - 1, new Span(all.get(all.size() - 1).from(), now));
            }
            return all;
        }

        Spent spent() {
            return spent;
        }

        String lastStep() {
            return lastStep;
        }

        private void add(AgentEvent event, long millis) {
            if (event instanceof AgentAssigned || event instanceof AgentReopened) {
                spans.add(new Span(millis, millis));
                open = true;
            } else if (open) {
                spans.set(spans.size() - 1, new Span(spans.get(spans.size() - 1).from(), millis));
                open = !(event instanceof AgentEnded);
            }
            lastStep = requireNonNullElse(AgentActivity.stepOf(event), lastStep);
        }
    }

    /** A number of model calls, including those for summaries, and the tokens and money that they used. */
    record Spent(int calls, Usage usage) {
        static final Spent NOTHING = new Spent(0, Usage.NONE);

        Spent plus(Spent other) {
            return new Spent(calls + other.calls, usage.plus(other.usage));
        }

        void putInto(ObjectNode json) {
            json.put("calls", calls).set("usage", RunJson.usage(usage));
        }
    }

    private final Map<String, Timeline> agents = new LinkedHashMap<>();
    private final Map<String, Spent> models = new TreeMap<>();
    private final LiveActivity activity = new LiveActivity();

    void add(RunState state, JournalEntry entry) {
        activity.add(state, entry);
        if (entry.agent() == null || !(entry.event() instanceof AgentEvent event)) {
            return;
        }
        Timeline timeline = agents.computeIfAbsent(entry.agent(), id -> new Timeline());
        timeline.add(event, state.activeMillis());
        if (event instanceof ModelReplied replied) {
            charge(timeline, replied.reply().model(), replied.reply().usage());
        } else if (event instanceof ContextSummarised summary) {
            charge(timeline, summary.model(), summary.usage());
        } else if (event instanceof ModelFailed failed && failed.usage() != null) {
            charge(timeline, failed.model(), failed.spent());
        }
    }

    private void charge(Timeline timeline, String model, Usage usage) {
        Spent call = new Spent(1, usage);
        timeline.spent = timeline.spent.plus(call);
        models.merge(model, call, Spent::plus);
    }

    /** Returns the agents in the order in which they started. */
    Map<String, Timeline> agents() {
        return agents;
    }

    LiveActivity activity() {
        return activity;
    }

    Map<String, Spent> models() {
        return models;
    }
}
