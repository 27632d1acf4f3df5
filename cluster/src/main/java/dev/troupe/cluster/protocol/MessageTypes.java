package dev.troupe.cluster.protocol;

import com.fasterxml.jackson.databind.module.SimpleModule;

/** Tells Pekko's Jackson the only classes that a message may name. */
final class MessageTypes extends SimpleModule {
    MessageTypes() {
        registerSubtypes(Message.class.getPermittedSubclasses());
    }
}
