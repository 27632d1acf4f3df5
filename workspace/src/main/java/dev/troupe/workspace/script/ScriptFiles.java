package dev.troupe.workspace.script;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.support.glob.Globs;
import dev.troupe.support.io.RelativePaths;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.script.Block.Form;
import dev.troupe.workspace.script.Block.Pipeline;
import dev.troupe.workspace.script.Block.Role;
import dev.troupe.workspace.script.Block.Stage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the files that a command executes: a first word that is a path, and the operand of a shell or of
 * {@code source}. It follows the variables that the command sets, loops, {@code xargs} and {@code find -exec}. It reads
 * the text alone, so a path may turn out to name no file, and may be a glob.
 */
public final class ScriptFiles {
    private static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "zsh", "ksh", "source", ".");

    /** These run the command that follows their own options. */
    private static final Set<String> WRAPPERS =
            Set.of("env", "exec", "command", "time", "timeout", "nice", "nohup", "stdbuf", "xargs", "xvfb-run");

    private static final Pattern ASSIGNMENT = Pattern.compile("\\w+=.*", Pattern.DOTALL);
    private static final Pattern WRAPPER_OPTION = Pattern.compile("-.*|[\\d.]+[smhd]?|[A-Z_]+|\\{}");
    private static final Pattern HERE = Pattern.compile("^(\\$PWD|\\$\\{PWD}|\\$\\(pwd\\)|`pwd`)(?=/)");

    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)|\\$\\{(\\w+)}");
    private static final Pattern SUBSTITUTION = Pattern.compile("\\$\\((.*)\\)|`(.*)`", Pattern.DOTALL);
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final int MAX_VALUES = 1000;

    /** Every value that each variable may have. */
    private final Map<String, List<String>> variables = new HashMap<>();

    private final Set<String> found = new LinkedHashSet<>();
    private final Set<String> entered = new LinkedHashSet<>();

    /** Where the shell stands, from the repository's root. */
    private String folder = ".";

    /** The paths that the present stage may read on its standard input. */
    private List<String> input = List.of();

    private ScriptFiles(Map<String, String> variables) {
        variables.forEach((name, value) -> this.variables.put(name, List.of(value)));
    }

    /** Returns paths from the repository's root. A command that is not bash has none, since it never runs. */
    public static List<String> of(Collection<String> commands, Map<String, String> variables) {
        Set<String> all = new LinkedHashSet<>();
        for (String command : commands) {
            ScriptFiles scripts = new ScriptFiles(variables);
            scripts.script(command);
            all.addAll(scripts.found);
        }
        return List.copyOf(all);
    }

    /** The subfolders that a command enters with {@code cd}, from the repository's root. */
    public static List<String> foldersOf(String command) {
        ScriptFiles scripts = new ScriptFiles(Map.of());
        scripts.script(command);
        return List.copyOf(scripts.entered);
    }

    /** Returns a test of whether a path is one of these scripts, or matches one that has a wildcard. */
    public static Predicate<String> matcher(Collection<String> scripts) {
        Predicate<String> matches = Set.copyOf(scripts)::contains;
        for (String pattern : scripts.stream().filter(ScriptFiles::isPattern).toList()) {
            try {
                matches = matches.or(Globs.of(List.of("./" + pattern))::matches);
            } catch (UserError notAGlob) {
                // Bash also takes such a word for a plain name.
            }
        }
        return matches;
    }

    public static boolean isPattern(String script) {
        return WILDCARD.matcher(script).find();
    }

    private void script(String command) {
        try {
            block(new BashParser(command).parse(), true);
        } catch (UserError notBash) {
            // StrictScript says so when it is to run.
        }
    }

    private void block(Block block, boolean inSubshell) {
        String before = folder;
        block.statements().stream()
                .flatMap(statement -> statement.pipelines().stream())
                .forEach(this::pipeline);
        folder = inSubshell ? before : folder;
    }

    private void pipeline(Pipeline pipeline) {
        List<String> outer = input;
        for (Stage stage : pipeline.stages()) {
            stage(stage);
            // Any other stage is taken for a filter, such as sort.
            List<String> printed = stage.form() == Form.SIMPLE ? printedBy(stage) : List.of();
            input = printed.isEmpty() ? input : printed;
        }
        input = outer;
    }

    private void stage(Stage stage) {
        if (stage.form() == Form.FOR && !stage.words().isEmpty()) {
            variables.put(
                    stage.words().get(0),
                    stage.words().stream()
                            .skip(1)
                            .flatMap(word -> valuesOf(word).stream())
                            .toList());
        } else if (stage.form() == Form.OTHER) {
            // This is the list in: while read t; do ...; done < <(ls tests/*.sh)
            stage.blocks().stream()
                    .filter(block -> block.role() == Role.SUBSTITUTION)
                    .forEach(block -> input = printedBy(block));
        }
        stage.blocks()
                .forEach(block -> block(block, stage.form() == Form.SUBSHELL || block.role() == Role.SUBSTITUTION));
        if (stage.form() == Form.SIMPLE) {
            command(new ArrayDeque<>(stage.words()), List.of());
        }
    }

    /** @param given the paths that {@code xargs} or {@code find} hands to this command */
    private void command(Deque<String> words, List<String> given) {
        List<String> operands = given;
        boolean wrapped = false;
        for (String word = words.poll(); word != null; word = words.poll()) {
            String program = word.substring(word.lastIndexOf('/') + 1);
            if (ASSIGNMENT.matcher(word).matches()) {
                int sign = word.indexOf('=');
                // The assignment may be in a branch, so the earlier values stay possible.
                variables.merge(
                        word.substring(0, sign),
                        valuesOf(word.substring(sign + 1)),
                        (old, added) -> Stream.concat(old.stream(), added.stream())
                                .distinct()
                                .toList());
                continue;
            } else if (wrapped && WRAPPER_OPTION.matcher(word).matches()) {
                continue;
            }
            valuesOf(word, operands).stream()
                    .filter(value -> value.contains("/"))
                    .forEach(this::add);
            if (word.equals("cd") || word.equals("pushd")) {
                folder = words.isEmpty() || words.getLast().equals("-") ? "." : folder + "/" + words.getLast();
                RelativePaths.normalized(folder).ifPresent(entered::add);
            } else if (word.equals("popd")) {
                folder = ".";
            } else if (word.equals("read") && !words.isEmpty()) {
                variables.put(words.getLast(), input);
            } else if (program.equals("find")) {
                find(words);
            } else if (SHELLS.contains(program)) {
                shell(words, operands);
            }
            operands = program.equals("xargs") ? input : operands;
            wrapped = WRAPPERS.contains(program);
            if (!wrapped) {
                return;
            }
        }
    }

    private void find(Deque<String> words) {
        List<String> selection = new ArrayList<>(List.of("find"));
        while (!words.isEmpty() && !words.peek().equals("-exec")) {
            selection.add(words.remove());
        }
        words.poll();
        command(words, FileListings.globsOf(selection));
    }

    private void shell(Deque<String> words, List<String> given) {
        boolean inline = false;
        boolean onlyParses = false;
        for (String word = words.poll(); word != null; word = words.poll()) {
            if (word.matches("[-+]\\w*[oO]")) {
                words.poll();
            } else if (!word.startsWith("-") && !word.startsWith("+")) {
                if (inline) {
                    script(word);
                } else if (!onlyParses || !(word.contains("$") || word.equals("{}"))) {
                    // With -n, a loop only checks the syntax of scripts, which may be the very files to change.
                    valuesOf(word, given).forEach(this::add);
                }
                return;
            }
            inline |= word.matches("-\\w*c\\w*");
            onlyParses |= word.matches("-\\w*n\\w*");
        }
        if (!onlyParses) {
            given.forEach(this::add);
        }
    }

    private List<String> valuesOf(String word, List<String> given) {
        return word.equals("{}") ? given : valuesOf(word);
    }

    /** Returns what a word may expand to. A variable that is not known stays as it is written. */
    private List<String> valuesOf(String word) {
        Matcher substitution = SUBSTITUTION.matcher(word);
        if (substitution.matches()) {
            try {
                return printedBy(new BashParser(substitution.group(word.startsWith("`") ? 2 : 1)).parse());
            } catch (UserError notOneSubstitution) {
                return List.of();
            }
        }
        List<String> values = List.of("");
        int end = 0;
        for (Matcher variable = VARIABLE.matcher(word); variable.find(); end = variable.end()) {
            String between = word.substring(end, variable.start());
            List<String> own = variables.getOrDefault(
                    requireNonNullElse(variable.group(1), variable.group(2)), List.of(variable.group()));
            values = values.stream()
                    .flatMap(start -> own.stream().map(value -> start + between + value))
                    .limit(MAX_VALUES)
                    .toList();
        }
        String rest = word.substring(end);
        return values.stream().map(start -> start + rest).toList();
    }

    private List<String> printedBy(Block block) {
        return block.statements().stream()
                .flatMap(statement -> statement.pipelines().stream())
                .flatMap(pipeline -> printedBy(pipeline.stages().get(0)).stream())
                .toList();
    }

    private List<String> printedBy(Stage stage) {
        return FileListings.globsOf(stage.words()).stream()
                .flatMap(glob -> valuesOf(glob).stream())
                .toList();
    }

    /** A cd that cannot be followed, as in a loop or a branch, must not hide a script at the root. */
    private void add(String word) {
        String relative = HERE.matcher(word).replaceFirst(".");
        for (String path : List.of(folder + "/" + relative, relative)) {
            List<String> plain = valuesOf(path).stream()
                    .filter(value -> !relative.startsWith("/") && !value.contains("$") && !value.contains("~"))
                    .toList();
            plain.forEach(value -> RelativePaths.normalized(value).ifPresent(found::add));
            if (!plain.isEmpty()) {
                return;
            }
        }
    }
}
