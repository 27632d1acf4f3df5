package dev.troupe.workspace.script;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.support.io.Resources;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.script.Block.Form;
import dev.troupe.workspace.script.Block.Pipeline;
import dev.troupe.workspace.script.Block.Role;
import dev.troupe.workspace.script.Block.Stage;
import dev.troupe.workspace.script.Block.Statement;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a plan's command so that no failure in it goes unseen.
 *
 * <p>It runs under {@code set -e -o pipefail}, which falls short in three ways: {@code -e} ignores a negated pipeline
 * and an {@code &&} list that stops early, and {@code pipefail} blames a stage whose reader had seen enough. So calls
 * of the functions in {@code strict.bash} are put around those. No line is added, so line numbers stay as they are.
 */
public final class StrictScript {
    /** The file in {@code $TROUPE_REPORTS} that a script makes as its last step starts, if it was asked to. */
    public static final String LAST_STEP = ".last-step";

    private static final String PRELUDE = Resources.text(StrictScript.class, "strict.bash");
    private static final String NAME_LINE = "trap 'troupe_failed \"$LINENO\" \"${BASH_SOURCE[0]-}\"' ERR\n";
    private static final String AND_RULE =
            " (a line with && fails if either side does; write an if where that is no fault)";
    private static final Pattern FAILED_LINE = Pattern.compile("\n?\n\\[troupe: line (\\d{1,9}) failed\\]\n?");
    private static final Pattern SEARCH =
            Pattern.compile("(\\S+=\\S* )*(git( -C \\S+| --\\S+)* )?(\\S*/)?([ef]?grep|rg) ");

    /** A program that starts a search once for each batch of files. The group is the search. */
    private static final Pattern BATCHED_SEARCH = Pattern.compile(
            "(?s)(?:\\S+=\\S* )*(?:\\S*/)?(?:xargs|find(?= .* -exec.* \\{} \\+))(?: .*?)? (?:\\S*/)?((?:[ef]?grep|rg) .*)");

    /** Its messages are turned off, or its last word is a glob, which may match nothing. */
    private static final Pattern FILES_MAY_BE_MISSING =
            Pattern.compile(" (-[a-zA-Z]*s[a-zA-Z]*|--no-messages) |\\*[^ ]*$");

    private static final Pattern EMPTY_TEST = Pattern.compile("(test|\\[) -z ");

    /** These only pass on or compare the status of something before them. */
    private static final Set<String> NO_STEPS = Set.of("exit", "test", "[");

    private final String text;
    private final Set<Pipeline> lastSteps = Collections.newSetFromMap(new IdentityHashMap<>());
    private final StringBuilder rewritten = new StringBuilder();
    private int copied;

    private StrictScript(String text) {
        this.text = text;
    }

    /**
     * The script to give to bash in place of {@code command}. One that cannot be parsed runs nothing, and fails.
     *
     * @param markLastStep whether it makes the file {@link #LAST_STEP}
     */
    public static String of(String command, boolean markLastStep) {
        BashParser parser = new BashParser(command);
        Block script;
        try {
            script = parser.parse();
        } catch (UserError e) {
            return "echo " + quoted("The command was not run: " + e.getMessage()) + " >&2; exit 2";
        }
        StrictScript strict = new StrictScript(command);
        if (markLastStep) {
            strict.findLastSteps(script);
        }
        script.statements().forEach(strict::topLevel);
        // Without the exit, a failure of the last statement would be put down to the eval's own line.
        strict.insert(command.length(), parser.endsInHereDocument() ? "" : "\n\nexit");
        // The trap that names the line would overwrite PIPESTATUS.
        boolean namesLine = command.strip().contains("\n") && !command.contains("PIPESTATUS");
        String prelude = PRELUDE + (namesLine ? NAME_LINE : "");
        // On one line, so that bash counts the command's lines from 1.
        return "eval " + quoted(prelude) + "; eval -- " + quoted(strict.rewritten.toString());
    }

    /** The output of such a script, with the text of the line that failed in place of its mere number. */
    public static String namingFailedLine(String command, String output) {
        List<String> lines = command.lines().toList();
        return FAILED_LINE.matcher(output).replaceAll(failed -> {
            int number = Math.max(1, Math.min(lines.size(), Integer.parseInt(failed.group(1))));
            return Matcher.quoteReplacement((failed.start() == 0 ? "" : "\n") + "[Line " + number + " failed: "
                    + Text.line(lines.get(number - 1), 200)
                    + (lines.get(number - 1).contains("&&") ? AND_RULE : "") + "]\n");
        });
    }

    private static String quoted(String word) {
        return "$'" + word.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'";
    }

    /** A loop has none: its next round may be what a failure leaves out. */
    private void findLastSteps(Block block) {
        if (block.role() != Role.BODY || block.statements().isEmpty()) {
            return;
        }
        List<Pipeline> pipelines =
                block.statements().get(block.statements().size() - 1).pipelines();
        Pipeline step =
                pipelines.stream().filter(Pipeline::afterAnd).reduce(pipelines.get(0), (earlier, later) -> later);
        for (Stage stage : step.stages()) {
            if (stage.form() == Form.OTHER || stage.form() == Form.FOR) {
                return;
            } else if (stage.form() != Form.SIMPLE) {
                stage.blocks().forEach(this::findLastSteps);
                return;
            }
        }
        // The call that makes the mark would overwrite PIPESTATUS.
        if (step.last().words().stream().limit(1).noneMatch(NO_STEPS::contains)
                && !text.substring(step.start(), step.end()).contains("PIPESTATUS")) {
            lastSteps.add(step);
        }
    }

    private void topLevel(Statement statement) {
        statement.pipelines().forEach(pipeline -> pipeline(pipeline, false, false));
        String source = text.substring(statement.start(), statement.end());
        boolean holdsAnd = statement.pipelines().stream()
                        .anyMatch(pipeline ->
                                pipeline.afterAnd() || pipeline.last().form() == Form.GROUP)
                || (source.contains("&&") && !source.contains("\n"));
        if (holdsAnd && !statement.background()) {
            insert(statement.end(), "; troupe_status");
        }
    }

    /** @param inNegation whether it is inside a negated group or subshell */
    private void pipeline(Pipeline pipeline, boolean inCondition, boolean inNegation) {
        boolean negated = inNegation || pipeline.negated();
        boolean last = lastSteps.contains(pipeline);
        boolean wrapped = last || pipeline.negated();
        insert(pipeline.start(), (wrapped ? " { " : "") + (last ? "troupe_last_step && :; " : ""));
        for (Stage stage : pipeline.stages()) {
            boolean feeds = stage.end() < pipeline.end();
            insert(stage.start(), feeds ? " ( troupe_stage && :; " : "");
            if (negated && batchedSearch(stage) != null) {
                insert(stage.start(), " troupe_batches " + (mustSearch(stage) ? "s " : "p "));
            }
            boolean expectsNothing = !inCondition
                    && EMPTY_TEST.matcher(String.join(" ", stage.words())).lookingAt();
            for (Block block : stage.blocks()) {
                if (expectsNothing && !block.statements().isEmpty()) {
                    insert(block.statements().get(0).start(), " troupe_must_exist; ");
                }
                boolean tested = inCondition || block.role() == Role.CONDITION;
                for (Statement statement : block.statements()) {
                    statement
                            .pipelines()
                            .forEach(inner -> pipeline(inner, tested, negated && block.role() == Role.BODY));
                }
            }
            insert(stage.end(), feeds ? " ) " : "");
        }
        if (pipeline.negated()) {
            String kind = pipeline.stages().stream()
                    .map(stage -> inCondition ? "c" : mustSearch(stage) ? "s" : "p")
                    .collect(joining());
            insert(pipeline.end(), "; troupe_negated " + kind + " \"$?\" \"${PIPESTATUS[@]}\"");
        }
        insert(pipeline.end(), wrapped ? "; } " : "");
    }

    /** Whether it is a search whose author has not said that its files may be missing. */
    private boolean mustSearch(Stage stage) {
        String words = requireNonNullElse(batchedSearch(stage), String.join(" ", stage.words()));
        return stage.form() == Form.SIMPLE
                && SEARCH.matcher(words + " ").lookingAt()
                && !FILES_MAY_BE_MISSING.matcher(words).find()
                && !text.substring(stage.start(), stage.end()).contains("2>/dev/null");
    }

    /** Returns the words of the search that this stage runs through {@code xargs} or {@code find}, or null. */
    private static @Nullable String batchedSearch(Stage stage) {
        Matcher batched = BATCHED_SEARCH.matcher(String.join(" ", stage.words()));
        return stage.form() == Form.SIMPLE && batched.matches() ? batched.group(1) : null;
    }

    private void insert(int position, String addition) {
        rewritten.append(text, copied, position).append(addition);
        copied = position;
    }
}
