package dev.troupe.app.terminal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.plan.PlanWriter;
import dev.troupe.state.model.Plan;
import java.util.Locale;
import java.util.stream.Stream;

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

    boolean approves(Job.Ask ask) throws InterruptedException {
        if (approvesAll && ask.plan() == null) {
            return true;
        }
        display.setHidden(true);
        try {
            return ask.plan() == null ? approvesCommand(ask) : approvesPlan(ask.plan());
        } finally {
            display.setHidden(false);
        }
    }

    private boolean approvesPlan(Plan plan) throws InterruptedException {
        err.line("\n" + PlanWriter.yaml(plan).indent(4) + "\nBudget: " + new RunIntroduction(runEnvironment).budget());
        return answer(
                        "Run this plan"
                                + (runEnvironment.sandbox().active() ? "" : ", and its commands with no sandbox")
                                + "? [y/n] ",
                        "yn")
                == 'y';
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
            if (line.matches("y|yes|n|no|a|all") && choices.indexOf(line.charAt(0)) >= 0) {
                return line.charAt(0);
            }
        }
    }
}
