package dev.troupe.app.terminal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.app.view.EventText;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.SandboxMode;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.plan.PlanWriter;
import dev.troupe.coordinator.runtime.RunListener;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Shows a run's progress on standard error, and puts its requests for approval to the person there. */
public class TerminalRunListener implements RunListener {
    private final Printer err;
    private final Display display;
    private final Keyboard keyboard;
    private final RunEnvironment runEnvironment;

    private volatile boolean approvesAll;

    public TerminalRunListener(Printer err, Display display, Keyboard keyboard, RunEnvironment runEnvironment) {
        this.err = err;
        this.display = display;
        this.keyboard = keyboard;
        this.runEnvironment = runEnvironment;
    }

    /** Says what the run may spend and where its commands run. */
    public void introduce(RunState state) {
        err.line("Run " + state.id() + ": " + Text.line(state.start().goal(), 100));
        String model = runEnvironment.models().defaultModel();
        err.line("  Sandbox: "
                + (runEnvironment.settings().sandbox() == SandboxMode.OFF
                        ? "off"
                        : runEnvironment.sandbox().description()));
        Optional.ofNullable(runEnvironment.sandbox().warning()).ifPresent(warning -> err.line("  Warning: " + warning));
        if (model != null) {
            err.line("  Model:   " + model);
        }
        if (runEnvironment.settings().cluster() != null && state.start().mode() != RunStarted.Mode.CHAT) {
            err.line("  Cluster: tasks go to the nodes of "
                    + String.join(", ", runEnvironment.settings().texts(Option.JOIN)) + ", and use their sandboxes");
        }
        err.line("  Budget:  " + budget());
        PlanningState.Authored plan = state.planning().proposed();
        if (plan != null
                && Boolean.FALSE.equals(plan.plan().network())
                && !runEnvironment.sandbox().active()) {
            err.line("  Warning: with no sandbox, 'network: false' cannot be enforced.");
        }
    }

    private String budget() {
        Settings settings = runEnvironment.settings();
        String model = runEnvironment.models().defaultModel();
        String time = Durations.exact(settings.amount(Option.MAX_TIME));
        if (model == null) {
            return time;
        }
        String cost = runEnvironment.models().info(model).priced()
                ? Text.dollars(settings.dollars(Option.MAX_COST))
                : "no cost limit (the price is unknown)";
        return time + ", " + Text.count(settings.amount(Option.MAX_TOKENS), "token") + ", "
                + Text.count(settings.count(Option.MAX_AGENTS), "agent") + ", " + cost;
    }

    @Override
    public void heard(RunState state, JournalEntry entry) {
        display.show(state, entry);
    }

    @Override
    public void warned(String warning) {
        err.line("  Warning: " + warning);
    }

    @Override
    public void verifying(VerifyFinished.Purpose purpose) {
        display.say("verifying " + EventText.subject(purpose));
    }

    @Override
    public boolean approves(Job.Ask ask) throws InterruptedException {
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
        err.line("\n" + PlanWriter.yaml(plan).indent(4) + "\nBudget: " + budget());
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
