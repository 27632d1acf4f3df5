package dev.troupe.agent.mcp;

/** What a server did wrong. The message continues a sentence that starts with the server's name. */
final class ServerFailure extends Exception {
    enum Kind {
        /** The server answered with an error, and can still be used. */
        REFUSED,
        LATE,
        GONE
    }

    private final Kind kind;

    ServerFailure(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    Kind kind() {
        return kind;
    }
}
