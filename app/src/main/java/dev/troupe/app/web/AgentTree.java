package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.web.AgentTimelines.Span;
import dev.troupe.app.web.AgentTimelines.Spent;
import dev.troupe.app.web.AgentTimelines.Timeline;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's tasks and agents as one tree: shards under their task, and delegates under the agent that asked. */
final class AgentTree {
    /** A bar of the timeline cannot show more spans than this, so any further ones are merged into the last. */
    static final int MAX_SPANS = 64;

    private static final int MAX_TEXT_CHARACTERS = 400;

    private final RunState state;
    private final AgentTimelines timelines;
    private final long now;
    private final Set<String> ids = new LinkedHashSet<>();
    private final Map<String, List<String>> children = new HashMap<>();
    private final List<String> roots = new ArrayList<>();

    AgentTree(RunState state, AgentTimelines timelines, long now) {
        this.state = state;
        this.timelines = timelines;
        this.now = now;
        if (timelines.agents().containsKey(AgentIds.PLANNER)) {
            add(AgentIds.PLANNER);
        }
        state.tasks().listed().forEach(task -> add(task.id()));
        // A sharded task that matched no files has no shard, so the line above has not added it.
        state.tasks().in(TaskState.Phase.SHARDED).forEach(task -> add(task.id()));
        timelines.agents().keySet().forEach(this::add);
    }

    static JsonNode page(TrackedRun run, ApiRequest request) {
        return run.withTimelines(timelines -> {
            AgentTree tree = new AgentTree(run.state(), timelines, run.millis());
            List<String> chosen = tree.choose(request);
            ObjectNode json = Json.object().put("total", chosen.size()).put("millis", tree.now);
            ArrayNode agents = json.putArray("agents");
            request.page(chosen).forEach(id -> agents.add(tree.json(id)));
            return json;
        });
    }

    private void add(String id) {
        String parent = parentOf(id);
        if (parent != null) {
            add(parent);
        }
        if (ids.add(id)) {
            (parent == null ? roots : children.computeIfAbsent(parent, key -> new ArrayList<>())).add(id);
        }
    }

    private @Nullable String parentOf(String id) {
        if (id.contains("/")) {
            return id.substring(0, id.lastIndexOf('/'));
        }
        TaskState task = state.tasks().find(id);
        return task != null && task.shard() != null ? task.spec().id() : null;
    }

    void require(String id) {
        if (!ids.contains(id)) {
            throw ApiError.notFound("the run " + state.id() + " has no agent or task '" + Text.line(id, 60) + "'."
                    + (ids.isEmpty() ? " None has started." : " It has: " + Text.some(ids, 20)));
        }
    }

    private List<String> choose(ApiRequest request) {
        String parent = request.text("parent");
        String search = request.text("search");
        String wanted = request.text("status");
        List<TaskStatus> statuses = Stream.ofNullable(wanted)
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .map(label -> DocumentNode.scalar("status", label).choice(TaskStatus.class))
                .toList();
        Collection<String> candidates = search == null && wanted == null ? roots : ids;
        if (parent != null) {
            require(parent);
            candidates = childrenOf(parent);
        }
        List<String> chosen = candidates.stream()
                .filter(id -> search == null || id.contains(search.strip().toLowerCase(Locale.ROOT)))
                .filter(id -> wanted == null || statuses.contains(status(id)))
                .toList();
        AgentOrder order = request.query("order").ifPresent(node -> node.choice(AgentOrder.class));
        List<String> sorted = new ArrayList<>(order == null ? chosen : order.sort(chosen, this::spent));
        if (request.query("reverse").flag()) {
            Collections.reverse(sorted);
        }
        return sorted;
    }

    private List<String> childrenOf(String id) {
        return children.getOrDefault(id, List.of());
    }

    private List<TaskState> shards(String id) {
        return childrenOf(id).stream()
                .map(state.tasks()::find)
                .filter(Objects::nonNull)
                .toList();
    }

    private TaskStatus status(String id) {
        TaskState task = state.tasks().find(id);
        if (task != null && task.phase() == TaskState.Phase.SHARDED) {
            return switch (state.tasks().outlook(id)) {
                case WAIT -> TaskStatus.RUNNING;
                case DONE -> TaskStatus.DONE;
                case NEVER -> TaskStatus.FAILED;
            };
        }
        if (task != null) {
            return task.status();
        }
        AgentView agent = state.agents().find(id);
        if (agent != null && agent.ended() != null) {
            return agent.ended().status();
        }
        String parent = parentOf(id);
        return parent != null && status(parent).hasEnded() ? TaskStatus.CANCELLED : TaskStatus.RUNNING;
    }

    private Stream<String> subtree(String id) {
        return Stream.concat(Stream.of(id), childrenOf(id).stream().flatMap(this::subtree));
    }

    private Spent spent(String id) {
        return subtree(id)
                .map(timelines.agents()::get)
                .filter(Objects::nonNull)
                .map(Timeline::spent)
                .reduce(Spent.NOTHING, Spent::plus);
    }

    private List<Span> spans(String id) {
        List<Span> all = new ArrayList<>();
        subtree(id).forEach(member -> {
            Timeline timeline = timelines.agents().get(member);
            if (timeline != null) {
                all.addAll(timeline.spans(status(member).hasEnded() ? null : now));
            }
        });
        return merged(all);
    }

    static List<Span> merged(List<Span> spans) {
        List<Span> merged = new ArrayList<>();
        for (Span span :
                spans.stream().sorted(Comparator.comparingLong(Span::from)).toList()) {
            Span last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last != null && (span.from() <= last.to() || merged.size() == MAX_SPANS)) {
                merged.set(merged.size() - 1, new Span(last.from(), Math.max(last.to(), span.to())));
            } else {
                merged.add(span);
            }
        }
        return merged;
    }

    ObjectNode json(String id) {
        TaskState task = state.tasks().find(id);
        AgentView agent = state.agents().find(id);
        Timeline timeline = timelines.agents().get(id);
        ObjectNode json = Json.object()
                .put("id", id)
                .put("parent", parentOf(id))
                .put("task", task != null)
                .put("status", status(id).label())
                .put("reason", reason(task, agent))
                .put("waiting", subtree(id).anyMatch(state.approvals()::containsKey))
                .put("prompt", clipped(task == null ? null : task.spec().prompt()))
                .put("command", clipped(task == null ? null : task.spec().run()))
                .put("doing", timeline == null ? "" : timeline.lastStep())
                .put("node", state.nodes().placeOf(id))
                .put("children", childrenOf(id).size());
        ArrayNode needs = json.putArray("needs");
        if (task != null && task.shard() == null) {
            task.spec().needs().forEach(needs::add);
        }
        json.set("provider_wait", timelines.activity().providerWait(state, subtree(id)));
        json.set("shards", RunOverview.counts(shards(id)));
        ArrayNode spans = json.putArray("spans");
        spans(id).forEach(span -> spans.addArray().add(span.from()).add(span.to()));
        spent(id).putInto(json);
        return json;
    }

    private static @Nullable String reason(@Nullable TaskState task, @Nullable AgentView agent) {
        if (task != null) {
            return task.ending() == null ? null : task.ending().reason();
        }
        return agent == null || agent.ended() == null ? null : agent.ended().reason();
    }

    private static @Nullable String clipped(@Nullable String text) {
        return text == null ? null : Text.clip(text, MAX_TEXT_CHARACTERS);
    }
}
