package dev.troupe.app.terminal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.app.view.SettingsView;
import dev.troupe.app.view.ShardCountsView;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.plan.PlanWriter;
import dev.troupe.coordinator.runtime.ShardCounts;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.PlanningState;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the person at the terminal to approve a plan or a command. */
final class TerminalApprover {
    private final Printer err;
    private final Display display;
    private final Keyboard keyboard;
    private final RunEnvironment runEnvironment;
    private volatile boolean approvesAll;

    TerminalApprover(Printer err, Display display, Keyboard keyboard, RunEnvironment runEnvironment) {
        this.err = err;
        this.display = display;
        this.keyboard = keyboard;
        this.runEnvironment = runEnvironment;
    }

    RunInput answer(Job.Ask ask, @Nullable ShardCounts counts) throws IOException, InterruptedException {
        if (approvesAll && ask.plan() == null) {
            return new RunInput.Answer(ask.request().id(), true);
        }
        display.setHidden(true);
        try {
            return ask.plan() == null
                    ? new RunInput.Answer(ask.request().id(), approvesCommand(ask))
                    : answerPlan(ask, ask.plan(), requireNonNull(counts));
        } finally {
            display.setHidden(false);
        }
    }

    private RunInput answerPlan(Job.Ask ask, Plan plan, ShardCounts counts) throws IOException, InterruptedException {
        PlanningState.Authored proposed = requireNonNull(ask.state().planning().proposed());
        SettingsView settings = new SettingsView(runEnvironment);
        err.line("\n" + PlanWriter.yaml(plan).indent(4) + "\n" + ShardCountsView.text(counts) + "\n\nNetwork: "
                + settings.network(proposed, requireNonNull(ask.runPolicy())) + "\nBudget: "
                + settings.budget());
        // A person's own plan is a file that they can edit themselves.
        boolean editable = proposed.by() == RunEvent.Author.PLANNER;
        String question =
                "Run this plan" + (runEnvironment.sandbox().active() ? "" : ", and its commands with no sandbox")
                        + (editable ? "? [y/n], or [e]dit it: " : "? [y/n] ");
        PlanEditor editor = new PlanEditor(runEnvironment, ask.state(), plan);
        while (true) {
            char answer = answer(question, editable ? "yne" : "yn");
            if (answer != 'e') {
                return new RunInput.Answer(ask.request().id(), answer == 'y');
            }
            try {
                return new RunInput.Facts(List.of(new EventDraft(null, new RunEvent.PlanEdited(editor.edit()))));
            } catch (UserError e) {
                err.line("The plan is unchanged: " + e.getMessage() + "\nAnswer e to go on with your edits.");
            }
        }
    }

    private boolean approvesCommand(Job.Ask ask) throws InterruptedException {
        err.line("\n" + ask.agent() + " needs your approval, because "
                + ask.request().why() + ":");
        err.print(Stream.of(ask.request().command().split("\n", -1))
                .map(line -> "    " + line + "\n")
                .collect(joining()));
        char answer = answer("Run it? [y]es, [n]o, [a]ll commands of this run: ", "yna");
        approvesAll = answer == 'a';
        return answer != 'n';
    }

    /** Asks until it gets one of the choices, so a stray Enter decides nothing. The end of the input counts as no. */
    private char answer(String prompt, String choices) throws InterruptedException {
        while (true) {
            String line =
                    requireNonNullElse(keyboard.readLine(prompt), "n").strip().toLowerCase(Locale.ROOT);
            if (line.matches("y|yes|n|no|a|all|e|edit") && choices.indexOf(line.charAt(0)) >= 0) {
                return line.charAt(0);
            }
        }
    }
}
