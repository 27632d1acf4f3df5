package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds and applies edits: changes to the content or the mode of a regular file that stays where it is. Only the trees
 * on the edited paths are read, so the cost does not grow with the repository. An empty result means that the job takes
 * more than edits, or could not be done here, and is git's to do.
 */
public final class TreeEdits {
    private static final String FOLDER = "40000";

    /** The name and the id have a character for each byte. */
    private record Entry(String mode, String name, String rawId) {
        String id() {
            return HexFormat.of().formatHex(rawId.getBytes(ISO_8859_1));
        }

        Entry with(String newMode, String newId) {
            return new Entry(newMode, name, new String(HexFormat.of().parseHex(newId), ISO_8859_1));
        }
    }

    private final ObjectStore objects;

    public TreeEdits(Repository repository) {
        this.objects = repository.objects();
    }

    public static boolean isRegularFile(String mode) {
        return mode.equals("100644") || mode.equals("100755");
    }

    /** The edits that turn one commit or tree into another, in git's order, if nothing else differs. */
    public Optional<List<IndexChange>> between(String from, String to) {
        List<IndexChange> edits = new ArrayList<>();
        try {
            return compare(from, to, "", edits) ? Optional.of(edits) : Optional.empty();
        } catch (IOException leftToGit) {
            return Optional.empty();
        }
    }

    private boolean compare(String from, String to, String prefix, List<IndexChange> edits) throws IOException {
        List<Entry> before = entries(from);
        List<Entry> after = entries(to);
        if (before.size() != after.size()) {
            return false;
        }
        for (int i = 0; i < before.size(); i++) {
            Entry old = before.get(i);
            Entry now = after.get(i);
            if (old.equals(now)) {
                continue;
            }
            if (!old.name().equals(now.name())) {
                return false;
            }
            String path = prefix + old.name();
            if (isRegularFile(old.mode()) && isRegularFile(now.mode())) {
                edits.add(new IndexChange(old.mode(), now.mode(), old.id(), now.id(), path));
            } else if (!old.mode().equals(FOLDER)
                    || !now.mode().equals(FOLDER)
                    || !compare(old.id(), now.id(), path + "/", edits)) {
                return false;
            }
        }
        return true;
    }

    /** Writes the edited tree of a commit and returns its id, if each file there is the one that its edit starts from. */
    public Optional<String> apply(String commit, List<IndexChange> edits) {
        try {
            return Optional.of(rewrite(commit, 0, edits));
        } catch (IOException leftToGit) {
            return Optional.empty();
        }
    }

    /** @param start where the names in this tree begin in the paths of the edits */
    private String rewrite(String tree, int start, List<IndexChange> edits) throws IOException {
        Map<String, List<IndexChange>> byName = new HashMap<>();
        for (IndexChange edit : edits) {
            int slash = edit.rawPath().indexOf('/', start);
            String name =
                    edit.rawPath().substring(start, slash < 0 ? edit.rawPath().length() : slash);
            byName.computeIfAbsent(name, key -> new ArrayList<>()).add(edit);
        }
        StringBuilder content = new StringBuilder();
        for (Entry old : entries(tree)) {
            List<IndexChange> below = byName.remove(old.name());
            Entry now = below == null ? old : edited(old, start + old.name().length(), below);
            content.append(now.mode())
                    .append(' ')
                    .append(now.name())
                    .append('\0')
                    .append(now.rawId());
        }
        if (!byName.isEmpty()) {
            throw new IOException("an edited file is gone");
        }
        return objects.write("tree", content.toString().getBytes(ISO_8859_1));
    }

    private Entry edited(Entry old, int nameEnd, List<IndexChange> edits) throws IOException {
        IndexChange first = edits.get(0);
        boolean isFile = first.rawPath().length() == nameEnd;
        if (!isFile && old.mode().equals(FOLDER)) {
            return old.with(FOLDER, rewrite(old.id(), nameEnd + 1, edits));
        }
        if (isFile && old.mode().equals(first.oldMode()) && old.id().equals(first.oldId())) {
            return old.with(first.newMode(), first.newId());
        }
        throw new IOException("an edited file has changed");
    }

    private List<Entry> entries(String revision) throws IOException {
        ObjectStore.Stored tree = objects.readTree(revision);
        String content = new String(tree.content(), ISO_8859_1);
        List<Entry> entries = new ArrayList<>();
        for (int at = 0; at < content.length(); ) {
            int space = content.indexOf(' ', at);
            int nameEnd = content.indexOf('\0', space);
            int end = nameEnd + 1 + tree.id().length() / 2;
            if (space < 0 || nameEnd < 0 || end > content.length()) {
                throw new IOException("the tree " + tree.id() + " is damaged");
            }
            entries.add(new Entry(
                    content.substring(at, space),
                    content.substring(space + 1, nameEnd),
                    content.substring(nameEnd + 1, end)));
            at = end;
        }
        return entries;
    }
}
