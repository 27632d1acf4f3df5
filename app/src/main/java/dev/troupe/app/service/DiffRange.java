package dev.troupe.app.service;

import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;

/** The two commits whose difference is the work of a run or of one agent. */
public record DiffRange(String from, String to) {
    /** Returns the commit that the agent landed. If it has landed none, returns its changes so far. */
    static DiffRange ofAgent(RunState state, String id) {
        TaskState task = state.tasks().find(id);
        String landed = task != null && task.isDone() ? task.landing().commit() : null;
        if (landed != null) {
            return new DiffRange(landed + "^", landed);
        }
        AgentView agent = state.agents().find(id);
        if (agent == null) {
            throw new UserError("no agent '" + Text.line(id, 60) + "' has started in the run " + state.id()
                    + ". For a task with shards, name a shard.");
        }
        return new DiffRange(agent.base(), agent.snapshot());
    }
}
