package dev.troupe.app.web;

import dev.troupe.support.text.UserError;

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

    int status() {
        return status;
    }
}
