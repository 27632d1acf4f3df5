package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.state.event.RunEvent.BranchRewritten;
import dev.troupe.state.event.RunEvent.BranchRewritten.Cause;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lists the changes that a run made and that are not on its branch. The journal alone says which they are. */
final class UnlandedWork {
    private static final int MAX_REASON_CHARACTERS = 300;

    /** @param seq the event that took this commit off the branch */
    private record Undone(String task, long seq, String commit, BranchRewritten rewrite) {}

    private record Item(
            String task,
            String status,
            @Nullable String reason,
            @Nullable Long undone) {}

    private UnlandedWork() {}

    static JsonNode page(TrackedRun run, ApiRequest request) {
        RunState state = run.state();
        List<Undone> undone = undone(run);
        Set<String> takenOff = new HashSet<>();
        undone.forEach(work -> takenOff.add(work.task()));
        List<Item> items = new ArrayList<>();
        for (TaskState task : state.tasks().listed()) {
            AgentView agent = state.agents().find(task.id());
            TaskState.Ending ending = task.ending();
            // Until a task that was taken off starts again, its agent's work is the commit that is listed below.
            boolean listedBelow = takenOff.contains(task.id())
                    && (task.status() == TaskStatus.DROPPED || task.status() == TaskStatus.PENDING);
            if (agent == null || !agent.hasWork() || task.isDone() || listedBelow) {
                continue;
            }
            if (ending != null) {
                items.add(new Item(task.id(), task.status().label(), ending.reason(), null));
            } else if (!run.isLive()) {
                items.add(new Item(task.id(), "stopped", null, null));
            }
        }
        for (Undone work : undone) {
            String status = work.rewrite().cause() == Cause.DROP ? "dropped" : "redone";
            items.add(new Item(work.task(), status, work.rewrite().advice(), work.seq()));
        }
        ObjectNode json = Json.object().put("total", items.size());
        ArrayNode page = json.putArray("work");
        for (Item item : request.page(items)) {
            page.addObject()
                    .put("task", item.task())
                    .put("status", item.status())
                    .put("reason", item.reason() == null ? null : Text.line(item.reason(), MAX_REASON_CHARACTERS))
                    .put("undone", item.undone());
        }
        return json;
    }

    static String undoneCommit(TrackedRun run, String task, long seq) {
        return undone(run).stream()
                .filter(work -> work.seq() == seq && work.task().equals(task))
                .map(Undone::commit)
                .findFirst()
                .orElseThrow(() -> ApiError.notFound("event " + seq + " took no commit of '" + Text.line(task, 60)
                        + "' off the branch. Pick one from the work that is not on the branch."));
    }

    /** What a move onto a new base takes off lands again, so it is left out. */
    private static List<Undone> undone(TrackedRun run) {
        List<Undone> all = new ArrayList<>();
        for (long seq : new TreeSet<>(run.state().rework().oldTips().keySet())) {
            if (run.range(seq, seq).get(0).event() instanceof BranchRewritten rewrite
                    && rewrite.cause() != Cause.ONTO) {
                for (BranchRewritten.TakenOff work : rewrite.takenOff()) {
                    if (work.commit() != null) {
                        all.add(new Undone(work.task(), seq, work.commit(), rewrite));
                    }
                }
            }
        }
        return all;
    }
}
