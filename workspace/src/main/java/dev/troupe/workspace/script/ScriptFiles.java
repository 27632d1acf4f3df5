package dev.troupe.workspace.script;

import dev.troupe.support.text.UserError;
import dev.troupe.workspace.script.Block.Form;
import dev.troupe.workspace.script.Block.Role;
import dev.troupe.workspace.script.Block.Stage;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the files that a command executes: a first word that is a path, and the operand of a shell or of
 * {@code source}. It reads the text alone, so a path may turn out to name no file.
 */
public final class ScriptFiles {
    private static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "zsh", "ksh", "source", ".");

    /** These run the command that follows their own options. */
    private static final Set<String> WRAPPERS =
            Set.of("env", "exec", "command", "time", "timeout", "nice", "nohup", "stdbuf", "xargs", "xvfb-run");

    private static final Pattern ASSIGNMENT = Pattern.compile("\\w+=.*", Pattern.DOTALL);
    private static final Pattern WRAPPER_OPTION = Pattern.compile("-.*|[\\d.]+[smhd]?|[A-Z_]+|\\{}");
    private static final Pattern HERE = Pattern.compile("^(\\$PWD|\\$\\{PWD}|\\$\\(pwd\\)|`pwd`)(?=/)");

    private final Map<String, String> variables;
    private final Set<String> found = new LinkedHashSet<>();
    private final Set<String> entered = new LinkedHashSet<>();

    /** Where the shell stands, from the repository's root. */
    private String folder = ".";

    private ScriptFiles(Map<String, String> variables) {
        this.variables = variables;
    }

    /** Returns paths from the repository's root. A command that is not bash has none, since it never runs. */
    public static List<String> of(Collection<String> commands, Map<String, String> variables) {
        ScriptFiles scripts = new ScriptFiles(variables);
        commands.forEach(scripts::script);
        return List.copyOf(scripts.found);
    }

    /** The subfolders that a command enters with {@code cd}, from the repository's root. */
    public static List<String> foldersOf(String command) {
        ScriptFiles scripts = new ScriptFiles(Map.of());
        scripts.script(command);
        return List.copyOf(scripts.entered);
    }

    /** The path without its {@code .} and {@code ..} steps, or nothing if it leaves the repository. */
    public static Optional<String> normalized(String path) {
        Deque<String> steps = new ArrayDeque<>();
        for (String step : path.split("/")) {
            if (step.equals("..") && steps.pollLast() == null) {
                return Optional.empty();
            } else if (!step.equals("..") && !step.equals(".") && !step.isEmpty()) {
                steps.add(step);
            }
        }
        return path.startsWith("/") || steps.isEmpty() ? Optional.empty() : Optional.of(String.join("/", steps));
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
                .flatMap(pipeline -> pipeline.stages().stream())
                .forEach(this::stage);
        folder = inSubshell ? before : folder;
    }

    private void stage(Stage stage) {
        stage.blocks()
                .forEach(block -> block(block, stage.form() == Form.SUBSHELL || block.role() == Role.SUBSTITUTION));
        Deque<String> words = new ArrayDeque<>(stage.words());
        boolean wrapped = false;
        for (String word = words.poll(); word != null; word = words.poll()) {
            String program = word.substring(word.lastIndexOf('/') + 1);
            if (ASSIGNMENT.matcher(word).matches()
                    || (wrapped && WRAPPER_OPTION.matcher(word).matches())) {
                continue;
            }
            if (word.contains("/")) {
                add(word);
            }
            if (word.equals("cd") || word.equals("pushd")) {
                folder = words.isEmpty() || words.getLast().equals("-") ? "." : folder + "/" + words.getLast();
                normalized(folder).ifPresent(entered::add);
            } else if (word.equals("popd")) {
                folder = ".";
            } else if (SHELLS.contains(program)) {
                shell(words);
            }
            wrapped = WRAPPERS.contains(program);
            if (!wrapped) {
                return;
            }
        }
    }

    private void shell(Deque<String> words) {
        boolean inline = false;
        for (String word = words.poll(); word != null; word = words.poll()) {
            if (word.matches("[-+]\\w*[oO]")) {
                words.poll();
            } else if (!word.startsWith("-") && !word.startsWith("+")) {
                if (inline) {
                    script(word);
                } else {
                    add(word);
                }
                return;
            }
            inline |= word.matches("-\\w*c\\w*");
        }
    }

    /** A cd that cannot be followed, as in a loop or a branch, must not hide a script at the root. */
    private void add(String word) {
        String relative = HERE.matcher(word).replaceFirst(".");
        for (String path : List.of(folder + "/" + relative, relative)) {
            String plain = path;
            for (Map.Entry<String, String> variable : variables.entrySet()) {
                plain = plain.replace("${" + variable.getKey() + "}", variable.getValue())
                        .replace("$" + variable.getKey(), variable.getValue());
            }
            if (!relative.startsWith("/") && !plain.contains("$") && !plain.contains("~")) {
                normalized(plain).ifPresent(found::add);
                return;
            }
        }
    }
}
