package dev.troupe.workspace.shell;

import dev.troupe.config.settings.Option;
import dev.troupe.support.io.Folders;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What confines commands on this machine, if anything does. */
public sealed interface Sandbox permits NoSandbox, ActiveSandbox {
    /** The file in a cluster's folder that no command may read. */
    String CLUSTER_KEY = "member-key.pem";

    /**
     * A command's variable that names the folder of the plan file on the host. Bubblewrap shows that folder read-only at
     * a path of its own, and gives the command that path instead.
     */
    String PLAN_DIR = "TROUPE_PLAN_DIR";

    /** An environment from which {@link #detect} learns of a cluster's folder, however that was given. */
    static Map<String, String> withCluster(Map<String, String> environment, @Nullable String folder) {
        Map<String, String> more = new HashMap<>(environment);
        if (folder != null) {
            more.put(Option.CLUSTER.variable(), folder);
        }
        return more;
    }

    static Sandbox none() {
        return new NoSandbox("none: it is turned off");
    }

    /** The best sandbox in which a trial command really ran. It never throws. */
    static Sandbox detect(Map<String, String> environment, Path stateDirectory) {
        return detect(environment, stateDirectory, Folders::delete);
    }

    /** @param discard is given each folder that a trial has finished with, and must see that it is deleted */
    static Sandbox detect(Map<String, String> environment, Path stateDirectory, Consumer<Path> discard) {
        return SandboxTrial.best(SandboxHost.of(environment, stateDirectory), discard);
    }

    boolean active();

    /** This sandbox, with these paths open to its commands. */
    default Sandbox opening(SandboxOpenings openings) {
        return this;
    }

    /** Whether a command sees its worktree at the checkout's path, which is the same for all worktrees. */
    default boolean mountsAtCheckout() {
        return false;
    }

    /** Whether a command can be given a folder to write to, whose original stays as it is. */
    default boolean hasOverlays() {
        return false;
    }

    /** The path by which a command knows the folder {@code tmp} of its worktree's scratch folder. */
    default Path temporaryFolder(Path onHost) {
        return onHost;
    }

    /** Which sandbox this is, or why there is none and how to get one. */
    String description();

    /** What a user should know about this sandbox's shortcomings. */
    @Nullable
    String warning();
}
