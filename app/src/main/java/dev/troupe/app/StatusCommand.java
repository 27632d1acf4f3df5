package dev.troupe.app;

import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunText;
import dev.troupe.app.view.RunView;

final class StatusCommand implements Command {
    @Override
    public String name() {
        return "status";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(this, "Show where a run and its tasks stand.")
                .optionalRun()
                .examples("status", "status k3f9 --json");
    }

    @Override
    public int run(Invocation call) {
        RunView run = call.view(call.run());
        if (call.json()) {
            call.out().json(RunJson.of(run, true));
        } else {
            RunText text = new RunText(run);
            call.out().line(text.report() + "\n\n" + text.next(call.suffix()));
        }
        return Exit.OK;
    }
}
