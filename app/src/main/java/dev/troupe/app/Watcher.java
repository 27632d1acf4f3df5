package dev.troupe.app;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.app.view.Display;
import dev.troupe.app.view.EventText;
import dev.troupe.app.view.Printer;
import dev.troupe.config.Durations;
import dev.troupe.config.Option;
import dev.troupe.config.SandboxMode;
import dev.troupe.config.Settings;
import dev.troupe.config.Text;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.plan.PlanWriter;
import dev.troupe.coordinator.runtime.Audience;
import dev.troupe.coordinator.runtime.Site;
import dev.troupe.state.Entry;
import dev.troupe.state.Plan;
import dev.troupe.state.RunEvent.RunStarted;
import dev.troupe.state.RunEvent.VerifyFinished;
import dev.troupe.state.run.Planning;
import dev.troupe.state.run.RunState;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Shows a run's progress on standard error, and puts its requests for approval to the person there. */
class Watcher implements Audience {
    private final Printer err;
    private final Display display;
    private final Keyboard keyboard;
    private final Site site;

    private volatile boolean approvesAll;

    Watcher(Printer err, Display display, Keyboard keyboard, Site site) {
        this.err = err;
        this.display = display;
        this.keyboard = keyboard;
        this.site = site;
    }

    /** Says what the run may spend and where its commands run. */
    void introduce(RunState state) {
        err.line("Run " + state.id() + ": " + Text.line(state.start().goal(), 100));
        String model = site.models().defaultModel();
        err.line("  Sandbox: "
                + (site.settings().sandbox() == SandboxMode.OFF
                        ? "off"
                        : site.sandbox().description()));
        Optional.ofNullable(site.sandbox().warning()).ifPresent(warning -> err.line("  Warning: " + warning));
        if (model != null) {
            err.line("  Model:   " + model);
        }
        if (site.settings().cluster() != null && state.start().mode() != RunStarted.Mode.CHAT) {
            err.line("  Cluster: tasks go to the nodes of "
                    + String.join(", ", site.settings().texts(Option.JOIN)) + ", and use their sandboxes");
        }
        err.line("  Budget:  " + budget());
        Planning.Authored plan = state.planning().proposed();
        if (plan != null
                && Boolean.FALSE.equals(plan.plan().network())
                && !site.sandbox().active()) {
            err.line("  Warning: with no sandbox, 'network: false' cannot be enforced.");
        }
    }

    private String budget() {
        Settings settings = site.settings();
        String model = site.models().defaultModel();
        String time = Durations.exact(settings.amount(Option.MAX_TIME));
        if (model == null) {
            return time;
        }
        String cost = site.models().info(model).priced()
                ? Text.dollars(settings.dollars(Option.MAX_COST))
                : "no cost limit (the price is unknown)";
        return time + ", " + Text.count(settings.amount(Option.MAX_TOKENS), "token") + ", "
                + Text.count(settings.count(Option.MAX_AGENTS), "agent") + ", " + cost;
    }

    @Override
    public void heard(RunState state, Entry entry) {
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
                        "Run this plan" + (site.sandbox().active() ? "" : ", and its commands with no sandbox")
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

    /** Only a plain answer counts, so a stray Enter decides nothing. The end of the input is a no. */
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
