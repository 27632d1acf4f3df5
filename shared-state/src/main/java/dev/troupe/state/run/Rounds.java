package dev.troupe.state.run;

/**
 * How far a task with {@code each.from} has come. A new plan or a retry that starts the task again counts from nothing.
 *
 * @param count how many times its files were dealt into shards
 * @param changedFiles whether a shard has landed a change since the last of those times
 * @param cancelled whether the user has cancelled the task, so that no further round may start
 */
public record Rounds(int count, boolean changedFiles, boolean cancelled) {
    public static final Rounds NONE = new Rounds(0, false, false);

    Rounds next() {
        return new Rounds(count + 1, false, cancelled);
    }

    Rounds withChange() {
        return new Rounds(count, true, cancelled);
    }

    Rounds withCancelled(boolean value) {
        return new Rounds(count, changedFiles, value);
    }
}
