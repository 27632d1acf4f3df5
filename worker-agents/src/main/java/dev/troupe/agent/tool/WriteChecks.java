package dev.troupe.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.agent.files.ToolError;
import dev.troupe.agent.files.WriteGuard;
import dev.troupe.config.settings.Secrets;
import dev.troupe.workspace.worktree.Scope;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The checks that a change to one file must pass before it is made. */
final class WriteChecks {
    private static final Pattern REDACTION = Pattern.compile(Secrets.REDACTED, Pattern.LITERAL);

    private final ToolContext context;
    private final Worktree worktree;

    WriteChecks(ToolContext context) throws IOException {
        this.context = context;
        this.worktree = context.worktree();
    }

    WriteGuard forEdit(String old, String replacement) {
        return (path, hash) -> {
            checkPlace(path);
            checkRedactions(() -> old, replacement);
            worktree.touch();
        };
    }

    WriteGuard forWrite(String content) {
        return (path, hash) -> {
            checkPlace(path);
            if (hash != null && context.changedSinceRead(path, hash)) {
                throw new ToolError(path
                        + " has changed since you read it, so it was not overwritten. Read it again, or use edit.");
            }
            if (hash != null && context.wouldLoseUnseen(path, hash, contentOf(path), content)) {
                throw new ToolError(path
                        + " was not overwritten: you have not seen all of it, or lines were cut or redacted,"
                        + " so the rest would be lost. Change it with edit, or read all of it first.");
            }
            checkRedactions(() -> hash == null ? "" : contentOf(path), content);
            worktree.touch();
        };
    }

    private void checkPlace(String path) {
        worktree.submoduleOf(path).ifPresent(submodule -> {
            throw new ToolError(path + " is in the submodule " + submodule
                    + ", which is another repository. Say in your report what it needs.");
        });
        Scope scope = context.scope();
        if (!scope.allows(path)) {
            throw new ToolError(scope.refusal(path));
        }
    }

    /** An agent that was shown the mark in a secret's place may take it for the file's text, and write it back. */
    private void checkRedactions(Supplier<String> before, String after) {
        long marks = marksIn(after);
        if (marks > 0 && context.sawRedaction() && marks > marksIn(before.get())) {
            throw new ToolError(
                    "Nothing was changed: " + Secrets.REDACTED + " stands for a secret that you are not shown, and must"
                            + " not go into a file. Use edit on the text around it. If you mean that very word, add it with bash.");
        }
    }

    private static long marksIn(String text) {
        return REDACTION.matcher(text).results().count();
    }

    private String contentOf(String path) {
        try {
            return new String(Files.readAllBytes(worktree.folder().resolve(path)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
