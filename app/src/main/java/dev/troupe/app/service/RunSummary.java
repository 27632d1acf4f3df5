package dev.troupe.app.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.state.run.TaskState;
import java.util.List;

/**
 * What a list of runs shows of one run.
 *
 * @param stamp identifies the branch, the journal and the build of Troupe that this was made from
 */
public record RunSummary(String stamp, ObjectNode json, long done, int tasks) {
    static RunSummary of(String stamp, RunView run) {
        List<TaskState> tasks = run.state().tasks().planned();
        return new RunSummary(
                stamp,
                RunJson.of(run, false),
                tasks.stream().filter(TaskState::isDone).count(),
                tasks.size());
    }

    public String text(String field) {
        return json.path(field).asText();
    }
}
