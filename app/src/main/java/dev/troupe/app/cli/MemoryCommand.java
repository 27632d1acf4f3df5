package dev.troupe.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.agent.context.Instructions;
import dev.troupe.app.view.TextTable;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.memory.FileIds;
import dev.troupe.state.memory.Memories;
import dev.troupe.state.memory.Memory;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.UserCheckout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

final class MemoryCommand implements Command {
    private static final int MAX_CHARACTERS = 4000;

    @Override
    public String name() {
        return "memory";
    }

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
                if (invocation.json()) {
                    invocation.out().json(json(invocation));
                } else {
                    invocation.out().line(list(invocation));
                }
            }
            case "add" -> done(invocation, add(invocation), "Remembered as ");
            case "forget" -> done(invocation, forget(invocation), "Forgot ");
            default ->
                throw new UserError("memory has no action '" + Text.line(action, 40) + "'. Use list, add or forget.");
        }
        return ExitCode.OK;
    }

    private static void done(Invocation invocation, long id, String what) {
        if (invocation.json()) {
            invocation.out().json(Json.object().put("id", id));
        } else {
            invocation.out().line(what + id + ".");
        }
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
        return new Memories(invocation.runs())
                .add(
                        invocation.runEnvironment().secrets().redact(text),
                        new UserCheckout(invocation.repository()).blobIds(paths),
                        role,
                        null);
    }

    private static long forget(Invocation invocation) {
        long id = DocumentNode.scalar(
                        "memory forget", invocation.arguments().size() > 1 ? invocation.argument(1, "") : null)
                .whole(1, Integer.MAX_VALUE);
        if (!new Memories(invocation.runs()).forget(id)) {
            throw new UserError("there is no memory " + id + ". List them with: troupe memory list");
        }
        return id;
    }

    /** Each memory, and whether its files differ in the checkout. */
    private static Map<Memory, Boolean> judged(Invocation invocation) {
        List<Memory> memories = new Memories(invocation.runs()).list();
        Map<String, String> now = new UserCheckout(invocation.repository())
                .blobIds(memories.stream()
                        .flatMap(memory -> memory.files().keySet().stream())
                        .distinct()
                        .toList());
        Map<Memory, Boolean> judged = new LinkedHashMap<>();
        memories.forEach(memory -> judged.put(memory, FileIds.isStale(memory.files(), now)));
        return judged;
    }

    static String list(Invocation invocation) {
        Map<Memory, Boolean> memories = judged(invocation);
        TextTable table = new TextTable().row("ID", "ROLE", "TEXT");
        memories.forEach((memory, stale) -> table.row(
                memory.id(),
                requireNonNullElse(memory.role(), "all"),
                (stale ? "[stale] " : "")
                        + Text.line(memory.text(), 300)
                        + (memory.files().isEmpty()
                                ? ""
                                : " (" + Text.some(memory.files().keySet(), 3) + ")")));
        return memories.isEmpty()
                ? "Nothing is remembered yet. Add something with: troupe memory add \"TEXT\""
                : table.toString();
    }

    private static ArrayNode json(Invocation invocation) {
        ArrayNode objects = Json.MAPPER.createArrayNode();
        judged(invocation)
                .forEach((memory, stale) -> objects.addObject()
                        .put("id", memory.id())
                        .put("text", memory.text())
                        .put("stale", stale)
                        .put("role", memory.role())
                        .put("run", memory.run())
                        .put("time", Instant.ofEpochMilli(memory.time()).toString())
                        .putPOJO("files", memory.files().keySet()));
        return objects;
    }
}
