package dev.troupe.agent.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.loop.AgentRules;
import java.util.List;

/** Tools that other programs offer to a run's agents. */
public interface ExternalTools extends AutoCloseable {
    ExternalTools NONE = new ExternalTools() {
        @Override
        public List<AgentRules.ExternalTool> offered() {
            return List.of();
        }

        @Override
        public Outcome call(String name, JsonNode arguments, long timeoutMillis) {
            return new Outcome("There is no tool " + name + ".", true);
        }

        @Override
        public void close() {}
    };

    record Outcome(String text, boolean error) {}

    /** In a fixed order, and the same for as long as the process lives: they are part of the cached prefix. */
    List<AgentRules.ExternalTool> offered();

    /** Blocks. A server that fails, dies or is late gives an error, never an exception. */
    Outcome call(String name, JsonNode arguments, long timeoutMillis) throws InterruptedException;

    @Override
    void close();
}
