package dev.troupe.app.web;

import dev.troupe.support.text.UserError;
import java.util.function.Supplier;

/** A refusal with a status of its own. Any other mistake of a caller is a {@link UserError}, and gets a 400. */
final class ApiError extends RuntimeException {
    private final int status;

    ApiError(int status, String message) {
        super(message);
        this.status = status;
    }

    static ApiError notFound(String message) {
        return new ApiError(404, message);
    }

    /** Runs a lookup, and turns its refusal into a 404. */
    static <T> T orNotFound(Supplier<T> lookup) {
        try {
            return lookup.get();
        } catch (UserError e) {
            throw notFound(String.valueOf(e.getMessage()));
        }
    }

    int status() {
        return status;
    }
}
