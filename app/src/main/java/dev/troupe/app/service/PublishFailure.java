package dev.troupe.app.service;

/** A step of publishing failed. The message gives the cause and the cure, after which a second call goes on. */
final class PublishFailure extends RuntimeException {
    PublishFailure(String message) {
        super(message);
    }
}
