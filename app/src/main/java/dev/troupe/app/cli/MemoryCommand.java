package dev.troupe.app.cli;

import dev.troupe.agent.context.Instructions;
import dev.troupe.app.view.MemoryList;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.UserCheckout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

final class MemoryCommand implements Command {
    private static final int MAX_CHARACTERS = 4000;

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "List, add or forget what is remembered across runs.")
                .argument("ACTION", "0..1", "list (the default), add or forget.")
                .argument("TEXT|ID", "0..1", "What to add, or which memory to forget.")
                .option(
                        "--file",
                        "PATH",
                        "With add: a file that it is about. It goes stale when that changes. Repeatable.")
                .option("--role", "NAME", "With add: keep it for this role only.")
                .examples(
                        "memory list",
                        "memory add \"Tests need TZ=UTC.\" --file test/clock_test.py",
                        "memory forget 7");
    }

    @Override
    public int run(Invocation invocation) throws IOException {
        String action = invocation.argument(0, "list");
        switch (action) {
            case "list" -> {
                MemoryList memories = invocation.service().memoryList();
                invocation.print(memories.json(), memories.text());
            }
            case "add" -> done(invocation, add(invocation), "Remembered as ");
            case "forget" -> done(invocation, forget(invocation), "Forgot ");
            default ->
                throw new UserError("memory has no action '" + Text.line(action, 40) + "'. Use list, add or forget.");
        }
        return ExitCode.OK;
    }

    private static void done(Invocation invocation, long id, String what) {
        invocation.print(Json.object().put("id", id), what + id + ".");
    }

    private static long add(Invocation invocation) throws IOException {
        String text = TextArguments.text(invocation, invocation.argument(1, "")).strip();
        if (text.isEmpty() || text.length() > MAX_CHARACTERS) {
            throw new UserError("a memory is 1 to " + Text.number(MAX_CHARACTERS)
                    + " characters, as in: troupe memory add \"Tests need TZ=UTC.\"");
        }
        Path root = invocation.repository().checkout().toRealPath();
        List<String> paths = new ArrayList<>();
        for (String typed : invocation.values("--file")) {
            Path file = invocation.folder().resolve(typed);
            if (!Files.isRegularFile(file) || !file.toRealPath().startsWith(root)) {
                throw new UserError(typed + " is not a file in this repository. Check the path after --file.");
            }
            paths.add(root.relativize(file.toRealPath()).toString());
        }
        String role = invocation.option("--role").ifPresent(DocumentNode::text);
        if (role != null && !Instructions.roles(invocation.repository()).containsKey(role)) {
            throw new UserError("there is no role '" + Text.line(role, 60) + "'. A role is a file " + Instructions.ROLES
                    + "NAME.md.");
        }
        return invocation
                .service()
                .memories()
                .add(
                        invocation.starter().environment().secrets().redact(text),
                        new UserCheckout(invocation.repository()).blobIds(paths),
                        role,
                        null);
    }

    private static long forget(Invocation invocation) {
        long id = DocumentNode.scalar(
                        "memory forget", invocation.arguments().size() > 1 ? invocation.argument(1, "") : null)
                .whole(1, Integer.MAX_VALUE);
        if (!invocation.service().memories().forget(id)) {
            throw new UserError("there is no memory " + id + ". List them with: troupe memory list");
        }
        return id;
    }
}
