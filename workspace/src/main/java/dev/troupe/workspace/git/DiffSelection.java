package dev.troupe.workspace.git;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * Some differences between commits, to be read one after another. One git process gives them all.
 *
 * @param paths git pathspecs that are relative to the repository's root. With none, every file counts.
 */
public record DiffSelection(List<Step> steps, List<String> paths) {
    /** Both are whole ids of commits. */
    public record Step(String from, String to) {}

    public static DiffSelection of(String from, String to) {
        return new DiffSelection(List.of(new Step(from, to)), List.of());
    }

    /** @param format options of {@code git diff-tree}, such as {@code --patch} */
    public <T> T read(Git git, Git.Reader<T> reader, String... format) {
        String input = steps.stream()
                .filter(step -> !step.from().equals(step.to()))
                .map(step -> step.to() + " " + step.from() + "\n")
                .collect(joining());
        String[] arguments = Stream.of(
                        List.of("diff-tree", "--stdin", "--no-commit-id", "-r", "-M", "-l" + Commits.RENAME_CANDIDATES),
                        List.of(format),
                        List.of("--"),
                        paths)
                .flatMap(List::stream)
                .toArray(String[]::new);
        return git.fed(input).read(reader, arguments);
    }
}
