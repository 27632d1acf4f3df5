package dev.troupe.agent.files;

/** A call that cannot be carried out. The message tells the model what went wrong and how to do it right. */
public final class ToolError extends RuntimeException {
    public ToolError(String message) {
        super(message, null, false, false);
    }
}
