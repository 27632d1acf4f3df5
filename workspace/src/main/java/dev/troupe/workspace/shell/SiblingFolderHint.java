package dev.troupe.workspace.shell;

import dev.troupe.support.text.Text;
import java.io.File;
import java.util.regex.Pattern;

/** Explains a missing {@code ../lib}. Only bubblewrap can show the worktree where the user's checkout is. */
final class SiblingFolderHint {
    private SiblingFolderHint() {}

    /** One line if the text names something that is beside the checkout and not beside the worktree, or "". */
    static String about(String text, CommandFolders folders) {
        File besideCheckout = folders.checkout().toFile().getParentFile();
        File besideWorktree = folders.worktree().toFile().getParentFile();
        return Pattern.compile("(?:\\.\\.|" + Pattern.quote(String.valueOf(besideWorktree)) + ")/(\\.?\\w[\\w.-]*)")
                .matcher(text)
                .results()
                .map(match -> match.group(1).replaceFirst("\\.+$", ""))
                .filter(name -> new File(besideCheckout, name).exists() && !new File(besideWorktree, name).exists())
                .findFirst()
                .map(name -> "[Worktree: ../" + Text.clip(name, 100)
                        + " is missing, because outside bubblewrap a command runs in a worktree away from your checkout."
                        + " Use the full path: " + Text.clip(new File(besideCheckout, name).toString(), 300) + "]\n")
                .orElse("");
    }
}
