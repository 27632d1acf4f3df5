package dev.troupe.workspace.shell;

import org.jspecify.annotations.Nullable;

/** Commands run with all the rights of the user. */
record NoSandbox(String description) implements Sandbox {
    @Override
    public boolean active() {
        return false;
    }

    @Override
    public @Nullable String warning() {
        return null;
    }
}
