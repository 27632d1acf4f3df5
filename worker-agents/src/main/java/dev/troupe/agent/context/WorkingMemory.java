package dev.troupe.agent.context;

import dev.troupe.agent.tool.Tool;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.support.text.Text;
import org.pcollections.HashTreePMap;
import org.pcollections.OrderedPSet;
import org.pcollections.PMap;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * The facts that Troupe keeps for an agent, so that they survive when its turns are masked or summarised.
 *
 * @param seen the hash of each file as the agent last read it
 * @param request the last thing that it was asked after its brief, or ""
 */
public record WorkingMemory(
        OrderedPSet<String> changed,
        PMap<String, String> seen,
        PVector<String> notes,
        String lastCheck,
        String request) {
    public static final WorkingMemory EMPTY =
            new WorkingMemory(OrderedPSet.empty(), HashTreePMap.empty(), TreePVector.empty(), "", "");
    private static final int NOTES_SHOWN = 5;
    private static final int MAX_REQUEST_CHARACTERS = 12_000;

    public WorkingMemory apply(AgentEvent event) {
        if (event instanceof ToolFinished tool) {
            return new WorkingMemory(changed.plusAll(tool.changed()), seenAfter(tool), notes, lastCheck, request);
        } else if (event instanceof CommandFinished command) {
            String outcome = command.passed()
                    ? "passed"
                    : "failed: " + Text.clipMiddle(command.output().strip(), 500);
            return new WorkingMemory(
                    changed.plusAll(command.changed()),
                    seen,
                    notes,
                    command.purpose() == CommandFinished.Purpose.CHECK ? outcome : lastCheck,
                    request);
        } else if (event instanceof NoteAdded note) {
            return new WorkingMemory(changed, seen, notes.plus(note.text()), lastCheck, request);
        } else if (event instanceof AgentTold told && told.reason() == AgentTold.Reason.USER) {
            return new WorkingMemory(
                    changed,
                    seen,
                    notes,
                    lastCheck,
                    Text.clipMiddle((request + "\n" + told.text()).strip(), MAX_REQUEST_CHARACTERS));
        } else if (event instanceof AgentReopened reopened) {
            return new WorkingMemory(changed, seen, notes, lastCheck, reopened.message());
        }
        return this;
    }

    /**
     * An agent's own change counts as reading the new content, but only if it had read the content before the
     * change.
     */
    private PMap<String, String> seenAfter(ToolFinished tool) {
        ToolFinished.Seen file = tool.seen();
        if (file == null || file.after() == null) {
            return seen;
        }
        boolean knew = seen.containsKey(file.path())
                && (file.before() == null || file.before().equals(seen.get(file.path())));
        boolean read = Toolbox.hasTrait(tool.tool(), Tool.Trait.READS_FILE);
        return read || knew ? seen.plus(file.path(), file.after()) : seen;
    }

    /** @param withRequest whether the turn that holds the last request has been dropped */
    public String render(boolean withRequest) {
        StringBuilder text = new StringBuilder();
        if (!changed.isEmpty()) {
            text.append("Files you have changed: ")
                    .append(Text.clip(Text.some(changed, 30), 1200))
                    .append('\n');
        }
        notes.subList(Math.max(0, notes.size() - NOTES_SHOWN), notes.size())
                .forEach(note ->
                        text.append("Your note: ").append(Text.line(note, 240)).append('\n'));
        if (!lastCheck.isEmpty()) {
            text.append("Your last check ").append(lastCheck).append('\n');
        }
        if (withRequest && !request.isEmpty()) {
            text.append("What you were last asked:\n").append(request).append('\n');
        }
        return text.isEmpty() ? "" : "# Working memory\n" + text;
    }
}
