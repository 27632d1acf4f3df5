package dev.troupe.agent.context;

import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Revision;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a folder's rule files, and the files that they import with {@code @path}. */
final class RuleFiles {
    static final int MAX_CHARACTERS = 24_000;
    private static final int MAX_FILES = 50;
    private static final List<String> NAMES = List.of("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md");
    private static final Pattern CODE =
            Pattern.compile("(?ms)^[ \\t]*+(```|~~~)[^`\\n]*+$.*?(?:^[ \\t]*+\\1|\\z)|`[^`\\n]*+`");
    private static final Pattern IMPORT = Pattern.compile("(?<![^\\s(*_])@((?:[^\\s\\\\]++|\\\\ )++)");
    private static final Pattern ANCHOR_OR_PUNCTUATION = Pattern.compile("#.*|[.,;:!?)*_]{1,5}$");

    private final CommitFiles files;

    RuleFiles(CommitFiles files) {
        this.files = files;
    }

    /** The folder ("" or ending in a slash) that a file holds rules for, or null. */
    static @Nullable String folderRuledBy(String path) {
        String folder = null;
        for (String name : NAMES) {
            if (path.endsWith(name) && (path.equals(name) || path.endsWith("/" + name))) {
                folder = path.substring(0, path.length() - name.length());
            }
        }
        return folder;
    }

    /** A folder's own rule files. A file that links to another, or is a copy of it, is listed once. */
    List<Revision.Item> of(String folder) {
        Set<String> contents = new HashSet<>();
        return NAMES.stream()
                .flatMap(name -> files.file(folder + name).stream())
                .filter(item -> contents.add(item.id()))
                .toList();
    }

    /** Gives each file's text under a heading, or "" for no files. Past a size limit, files are named and not shown. */
    String text(String folder) {
        Deque<Revision.Item> waiting = new ArrayDeque<>(of(folder));
        Set<Revision.Item> seen = new HashSet<>(waiting);
        StringBuilder text = new StringBuilder();
        int room = MAX_CHARACTERS;
        for (int count = 0; count < MAX_FILES && room > 0 && !waiting.isEmpty(); count++) {
            Revision.Item item = waiting.remove();
            String rules = files.text(item);
            text.append("\n## " + item.path()
                    + (folder.isEmpty() ? " (the project's rules)" : " (rules for " + folder + ")") + "\n"
                    + clipped(rules, room, item.path()) + "\n");
            room -= rules.length();
            imports(item, rules, folder).stream().filter(seen::add).forEach(waiting::add);
        }
        List<String> rest = waiting.stream().map(Revision.Item::path).toList();
        return text + (rest.isEmpty() ? "" : "\nRead these rules too: " + Text.some(rest, MAX_FILES) + "\n");
    }

    static String clipped(String text, int maxCharacters, String path) {
        return text.length() <= maxCharacters
                ? text
                : Text.clip(text, maxCharacters) + "\n[Read " + path + " for the rest.]";
    }

    /**
     * An imported path is tried relative to the file that names it, the folder that the rules are for, and the root. An
     * {@code @path} in a code span or a code block is not an import.
     */
    private List<Revision.Item> imports(Revision.Item item, String rules, String folder) {
        String beside = item.path().substring(0, item.path().lastIndexOf('/') + 1);
        List<Revision.Item> imported = new ArrayList<>();
        IMPORT.matcher(CODE.matcher(rules).replaceAll(" ")).results().forEach(match -> {
            String path = ANCHOR_OR_PUNCTUATION
                    .matcher(match.group(1).replace("\\ ", " "))
                    .replaceFirst("");
            List.of(beside, folder, "").stream()
                    .map(from -> files.file(from + path))
                    .flatMap(Optional::stream)
                    .findFirst()
                    .ifPresent(imported::add);
        });
        return imported;
    }
}
