package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.troupe.state.model.FileChange;
import dev.troupe.workspace.git.DiffSelection.Step;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A file that differs between two commits. It keeps the exact bytes of its names, one character for each, so that a
 * name which is not UTF-8 still leads to its own patch.
 *
 * @param status git's letter for the kind of change
 */
public record TreeChange(Step step, char status, String fromBytes, String pathBytes) {
    /** Lists the changes of each step, in the order of the steps. One git process gives them all. */
    public static List<TreeChange> list(Git git, List<Step> all) {
        List<Step> steps =
                all.stream().filter(step -> !step.from().equals(step.to())).toList();
        if (steps.isEmpty()) {
            return List.of();
        }
        String input =
                steps.stream().map(step -> step.to() + " " + step.from() + "\n").collect(joining());
        byte[] output = git.fed(input)
                .bytes("diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "-M", "-l" + Commits.RENAME_CANDIDATES);
        List<TreeChange> changes = new ArrayList<>();
        int step = -1;
        for (Iterator<String> fields = Git.split(new String(output, ISO_8859_1)).iterator(); fields.hasNext(); ) {
            String field = fields.next();
            if (field.startsWith(":")) {
                char status = statusIn(field);
                String from = fields.next();
                changes.add(new TreeChange(steps.get(step), status, from, status == 'R' ? fields.next() : from));
            } else {
                // Git prints the id of each step's commit before its files.
                step++;
            }
        }
        return changes;
    }

    /** Reads the status from the modes, ids and status that {@code --raw} prints before a file's name. */
    static char statusIn(String field) {
        return field.charAt(field.lastIndexOf(' ') + 1);
    }

    /** Returns the change with names that tell any two files apart. */
    public FileChange shown() {
        return named(EscapedBytes::shown);
    }

    /** Returns the change as the journal and the patterns name it, with U+FFFD for a byte that is not UTF-8. */
    public FileChange decoded() {
        return named(EscapedBytes::decoded);
    }

    private FileChange named(UnaryOperator<String> name) {
        String path = name.apply(pathBytes);
        return switch (status) {
            case 'A' -> new FileChange(FileChange.Type.ADDED, path, null);
            case 'D' -> new FileChange(FileChange.Type.DELETED, path, null);
            case 'R' -> new FileChange(FileChange.Type.RENAMED, path, name.apply(fromBytes));
            default -> new FileChange(FileChange.Type.MODIFIED, path, null);
        };
    }
}
