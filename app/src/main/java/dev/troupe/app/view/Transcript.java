package dev.troupe.app.view;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ContextMasked;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.DelegationAnswered;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.EventKinds;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists all that one agent saw and said, in order and with nothing masked. It marks where the context was reduced. */
public final class Transcript {
    /** @param role system, user, assistant or tool for what the model saw; troupe for what it did not */
    public record Message(
            long seq,
            String role,
            String label,
            String text,
            @Nullable List<ToolCall> calls) {}

    private final List<Message> messages = new ArrayList<>();
    private int steps;

    public Transcript(List<JournalEntry> entries) {
        entries.forEach(entry -> add(entry.seq(), entry.event()));
    }

    private void add(long seq, Event event) {
        if (event instanceof AgentAssigned assigned) {
            steps = 0;
            add(seq, "troupe", "attempt", EventText.of(event));
            add(seq, "system", "", assigned.assignment().system());
            add(seq, "user", "brief", requireNonNullElse(assigned.assignment().brief(), ""));
        } else if (event instanceof AgentTold told) {
            add(seq, "user", Text.label(told.reason()).replace('_', ' '), told.text());
        } else if (event instanceof AgentReopened reopened) {
            add(seq, "user", "", reopened.message());
        } else if (event instanceof ModelReplied replied) {
            messages.add(new Message(
                    seq,
                    "assistant",
                    "step " + ++steps,
                    replied.reply().text(),
                    replied.reply().calls()));
        } else if (event instanceof ToolFinished tool) {
            add(seq, "tool", tool.tool() + (tool.error() ? ", error" : ""), tool.text());
        } else if (event instanceof DelegationAnswered answer) {
            add(seq, "tool", "delegate" + (answer.error() ? ", error" : ""), answer.text());
        } else if (event instanceof ContextMasked masked) {
            add(
                    seq,
                    "troupe",
                    "context",
                    "From here on it sees " + Text.count(masked.turns().size(), "more old result")
                            + " as a line each.");
            add(seq, "user", "working memory", masked.memory());
        } else if (event instanceof ContextSummarised summary) {
            add(
                    seq,
                    "user",
                    "in place of its " + Text.count(summary.keptFrom(), "oldest message"),
                    (summary.summary() + "\n\n" + summary.memory()).strip());
        } else if (event instanceof CommandFinished command) {
            String output = OutputPointers.forPeople(command.output(), "RUN", "TASK");
            add(seq, "troupe", "command", (EventText.of(event) + "\n" + output).strip());
        } else if (event instanceof AgentEnded
                || event instanceof AgentBlocked
                || event instanceof ModelFailed
                || event instanceof RunEvent) {
            add(seq, "troupe", EventKinds.of(event), EventText.of(event));
        }
    }

    private void add(long seq, String role, String label, String text) {
        if (!text.isEmpty()) {
            messages.add(new Message(seq, role, label, text, null));
        }
    }

    public JsonNode json() {
        return Json.MAPPER.valueToTree(messages);
    }

    public void print(Consumer<String> out) {
        for (Message message : messages) {
            out.accept("── " + message.role() + (message.label().isEmpty() ? "" : " (" + message.label() + ")")
                    + " · event " + message.seq());
            if (!message.text().isBlank()) {
                out.accept(message.text().stripTrailing());
            }
            for (ToolCall call : requireNonNullElse(message.calls(), List.<ToolCall>of())) {
                out.accept("→ " + call.name() + " " + (call.malformed() == null ? call.arguments() : call.malformed()));
            }
            out.accept("");
        }
    }
}
