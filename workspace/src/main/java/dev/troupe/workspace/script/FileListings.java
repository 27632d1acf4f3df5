package dev.troupe.workspace.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Says which paths a command such as {@code ls} or {@code find} prints, as globs. It reads the words alone. */
final class FileListings {
    private static final Set<String> ECHOES = Set.of("ls", "echo", "printf");

    private FileListings() {}

    /** Returns nothing for a command that it does not know. */
    static List<String> globsOf(List<String> words) {
        String program = words.isEmpty() ? "" : words.get(0);
        if (ECHOES.contains(program)) {
            return operands(words, program.equals("printf") ? 2 : 1);
        } else if (program.equals("git") && words.indexOf("ls-files") == 1) {
            // In a pathspec, a star also matches slashes.
            return operands(words, 2).stream()
                    .map(path -> ScriptFiles.isPattern(path) ? path.replaceFirst("(^|/)\\*+", "$1**/*") : path + "/**")
                    .toList();
        }
        return program.equals("find") ? found(words) : List.of();
    }

    private static List<String> operands(List<String> words, int first) {
        return words.stream().skip(first).filter(word -> !word.startsWith("-")).toList();
    }

    private static List<String> found(List<String> words) {
        List<String> roots = words.stream()
                .skip(1)
                .takeWhile(word -> !word.matches("[-(!].*"))
                .toList();
        List<String> names = new ArrayList<>();
        for (int i = 1; i + 1 < words.size(); i++) {
            boolean excludes = Set.of("!", "-not").contains(words.get(i - 1)) || words.indexOf("-prune") == i + 2;
            if (words.get(i).matches("-i?name") && !excludes) {
                names.add(words.get(i + 1));
            }
        }
        int depth = words.indexOf("-maxdepth");
        String below = depth > 0 && words.indexOf("1") == depth + 1 ? "/" : "/**/";
        return (roots.isEmpty() ? List.of(".") : roots)
                .stream()
                        .flatMap(root -> (names.isEmpty() ? List.of("*") : names)
                                .stream().map(name -> root + below + name))
                        // A list of every file is narrowed in some way that is not known here.
                        .filter(glob -> !glob.equals("./**/*"))
                        .toList();
    }
}
