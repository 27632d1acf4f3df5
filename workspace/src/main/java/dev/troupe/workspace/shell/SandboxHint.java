package dev.troupe.workspace.shell;

import dev.troupe.support.text.Text;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Recognises failures that the sandbox may have caused, so that nobody tries to mend them in the code. */
final class SandboxHint {
    private static final int SEARCHED_BYTES = 32 * 1024;

    private static final List<String> REFUSED_WRITE = List.of("read-only file system", "erofs");

    /** Seatbelt's answer to all that it denies. Many other things say so too, hence only after a failure. */
    private static final String REFUSED = "operation not permitted";

    private static final List<String> NO_NETWORK = List.of(
            "network is unreachable",
            "could not resolve host",
            "couldn't resolve host",
            "unable to resolve host",
            "temporary failure in name resolution",
            "temporary failure resolving",
            "name or service not known",
            "nodename nor servname",
            "unknownhostexception",
            "unknown host",
            "no such host",
            "eai_again",
            "enetunreach",
            "enotfound ");

    /** A server or a proxy on the host's loopback is out of reach too. */
    private static final List<String> NO_SERVER =
            List.of("connection refused", "econnrefused", "failed to connect", "couldn't connect");

    private static final Pattern SOCKET = Pattern.compile("socket|\\b(bind|listen|connect)\\b");

    private static final Pattern MISSING = Pattern.compile(
            "(?i)no such file|not found|enoent|not exist|(can't|cannot|could not|couldn't|unable to) (open|find|access|read|load)");
    private static final Pattern TEMPORARY = Pattern.compile("(?<![\\w./-])/(tmp|var/tmp|run)/[^\\s'\"`:,()]*[\\w]");

    private SandboxHint() {}

    /** One line if a failed command missed a file that the host has in a folder which the sandbox replaces, or "". */
    static String aboutHiddenFile(CommandOutput output, CommandFolders folders) {
        return output.ends(SEARCHED_BYTES)
                .lines()
                .filter(line -> MISSING.matcher(line).find())
                .flatMap(line -> TEMPORARY.matcher(line).results())
                .map(MatchResult::group)
                .filter(path -> new File(path).exists() && isHidden(Path.of(path), folders))
                .findFirst()
                .map(
                        path -> "[Sandbox: " + Text.clip(path, 200)
                                + " is hidden, because a command has its own /tmp, /var/tmp and /run. Move it into the repository, or start the run with --readable PATH.]\n")
                .orElse("");
    }

    /** The checkout may lie there too, and then it is the worktree that lacks the file. */
    private static boolean isHidden(Path path, CommandFolders folders) {
        return !RealPaths.real(path).startsWith(RealPaths.real(folders.checkout()));
    }

    /** One line, or "". The plainest signs count even after exit code 0, which a pipe into tail gives. */
    static String after(CommandOutput output, boolean failed, boolean network) {
        String text = output.ends(SEARCHED_BYTES).toLowerCase(Locale.ROOT);
        boolean offline =
                !network && (mentions(text, NO_NETWORK, failed) || (failed && mentions(text, NO_SERVER, true)));
        if (offline) {
            return "[Sandbox: this command had no network, and can write only to the worktree, $TMPDIR and build"
                    + " caches. If it needs the network, the bash tool can ask with `network: true`, and the user can"
                    + " give a plan's commands --network.]\n";
        }
        if (!network && failed && text.contains(REFUSED) && SOCKET.matcher(text).find()) {
            return "[Sandbox: this command had no network, which on macOS includes loopback. If it starts a server, the"
                    + " bash tool can ask with `network: true`.]\n";
        }
        if (mentions(text, REFUSED_WRITE, failed) || (failed && text.contains(REFUSED))) {
            return "[Sandbox: a command can write only to the worktree, $TMPDIR and build caches. The user can add a"
                    + " folder with --writable.]\n";
        }
        return "";
    }

    /** After a success only a line that ends in the sign counts: source code that mentions it does not. */
    private static boolean mentions(String text, List<String> signs, boolean failed) {
        return signs.stream().anyMatch(sign -> text.contains(failed ? sign : ": " + sign + "\n"));
    }
}
