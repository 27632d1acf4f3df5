package dev.troupe.app;

import dev.troupe.config.Json;
import dev.troupe.coordinator.runtime.Remote;
import dev.troupe.state.RunFolder;

/** {@code approve} and {@code deny}. */
final class AnswerCommand implements Command {
    private final boolean granted;

    AnswerCommand(boolean granted) {
        this.granted = granted;
    }

    @Override
    public String name() {
        return granted ? "approve" : "deny";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(this, (granted ? "Grant" : "Refuse") + " a request that waits for approval.")
                .requiredRun()
                .argument("ID", "1", "The request, as troupe status shows it.")
                .examples(name() + " latest 3fa81c07");
    }

    @Override
    public int run(Invocation call) {
        RunFolder run = call.run();
        String id = call.argument(1, "");
        new Remote(run).answer(id, granted);
        return steered(call, run, (granted ? "Approved " : "Denied ") + id + ".", true);
    }

    /** Says what was sent to a run, and how it goes on if nothing drives it. */
    static int steered(Invocation call, RunFolder run, String what, boolean goesOn) {
        boolean live = run.isLive();
        if (call.json()) {
            call.out().json(Json.object().put("run", run.id()).put("live", live));
        } else {
            call.out()
                    .line(what
                            + (live || !goesOn
                                    ? ""
                                    : " The run goes on with: troupe resume " + run.id() + call.suffix()));
        }
        return Exit.OK;
    }
}
