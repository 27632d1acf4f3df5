package dev.troupe.workspace.script;

import java.util.List;

/** A list of bash statements, and so the syntax tree of a script. Positions are offsets into the script's text. */
record Block(Role role, List<Statement> statements) {
    enum Role {
        BODY,
        /** What {@code if}, {@code while} or {@code until} tests. */
        CONDITION,
        /** The inside of {@code $(...)}, {@code <(...)} or backquotes. */
        SUBSTITUTION
    }

    /** Pipelines that {@code &&} and {@code ||} join. */
    record Statement(List<Pipeline> pipelines, boolean background) {
        int start() {
            return pipelines.get(0).start();
        }

        int end() {
            return pipelines.get(pipelines.size() - 1).end();
        }
    }

    /** @param afterAnd whether {@code &&} joins it to the pipeline before it */
    record Pipeline(int start, boolean negated, boolean afterAnd, List<Stage> stages) {
        Stage last() {
            return stages.get(stages.size() - 1);
        }

        int end() {
            return last().end();
        }
    }

    /**
     * One command of a pipeline.
     *
     * @param words those of a simple command, without their quotes and with their expansions as written. For a
     *     {@code for} loop they are its variable and then its list.
     * @param blocks the statements inside it, in the order of the text
     */
    record Stage(int start, int end, Form form, List<String> words, List<Block> blocks) {}

    enum Form {
        SIMPLE,
        GROUP,
        SUBSHELL,
        /** An {@code if} or a {@code case}. */
        BRANCH,
        /** A {@code for} or a {@code select}. */
        FOR,
        /** Another loop, a function's definition, {@code [[ ]]} or {@code (( ))}. */
        OTHER
    }
}
