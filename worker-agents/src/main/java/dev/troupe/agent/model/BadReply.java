package dev.troupe.agent.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.ModelOutcome.Fault;
import org.jspecify.annotations.Nullable;

/** A response with status 200 that holds no usable reply. */
public final class BadReply extends RuntimeException {
    public final Fault fault;

    /** The provider's own error, which decides the fault if there is one. */
    public final @Nullable JsonNode error;

    /** @param problem completes a sentence that starts with the server's name */
    public BadReply(Fault fault, String problem) {
        super(problem, null, false, false);
        this.fault = fault;
        this.error = null;
    }

    public BadReply(JsonNode error) {
        super("sent an error.", null, false, false);
        this.fault = Fault.PASSING;
        this.error = error;
    }

    public static BadReply cutOff() {
        return new BadReply(Fault.PASSING, "ended its reply before it was complete.");
    }

    public static BadReply garbled() {
        return new BadReply(Fault.PASSING, "sent a reply that cannot be read.");
    }

    public static BadReply abandoned(String reason) {
        return new BadReply(Fault.PASSING, "gave up on its reply: " + reason + ".");
    }
}
