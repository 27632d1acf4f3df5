package dev.troupe.coordinator.simulation;

import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentMachine;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.EventDraft;
import java.util.List;

/** One life of an agent's actor, on the fake clock: load, decide, journal, act. It can crash between any two. */
final class FakeAgent {
    final String id;
    private final World world;
    private final FakeDriver driver;
    private final AgentMachine machine;
    private final int restarts;
    private ModelGate.Claim claim;
    private boolean stopped;
    private boolean busy;
    private boolean blocked;

    FakeAgent(World world, FakeDriver driver, String id, AgentMachine machine, int restarts) {
        this.world = world;
        this.driver = driver;
        this.id = id;
        this.machine = machine;
        this.restarts = restarts;
        driver.afterWrites(step(() -> {
            AgentState state = AgentState.replay(id, world.entriesOf(id));
            world.referee.loaded(state);
            decide(state, List.of());
        }));
    }

    /** Whether it is carrying out an effect. */
    boolean isBusy() {
        return busy;
    }

    void stop() {
        stopped = true;
        busy = false;
        settle(null);
    }

    /** A step at an effect boundary, where the process or this actor may crash first. */
    private Runnable step(Runnable next) {
        return () -> {
            if (stopped || world.crashes()) {
                return;
            }
            // Once a block is recorded the real actor only stops, so nothing is left that could crash it.
            if (world.time.fault(world.scenario.agentCrashes) && !blocked) {
                world.count("agent crash");
                stop();
                if (restarts < AgentActor.MAX_RESTARTS) {
                    driver.adopt(new FakeAgent(world, driver, id, machine, restarts + 1));
                } else {
                    driver.gone(id, "a simulated crash");
                }
            } else {
                next.run();
            }
        };
    }

    private void decide(AgentState state, List<AgentEvent> facts) {
        busy = false;
        blocked = facts.stream().anyMatch(AgentBlocked.class::isInstance);
        AgentMachine.Decision decision = machine.decide(state, facts);
        world.referee.decided(decision);
        if (decision.events().isEmpty()) {
            act(decision.state(), decision.effect());
        } else {
            driver.append(
                    decision.events().stream()
                            .map(event -> new EventDraft(id, event))
                            .toList(),
                    step(() -> act(decision.state(), decision.effect())));
        }
    }

    private void act(AgentState state, AgentEffect effect) {
        if (effect == null) {
            stop();
            driver.gone(id, null);
            return;
        }
        busy = true;
        driver.checkParallel();
        if (effect instanceof AgentEffect.CallModel call) {
            ModelRequest request = call.request();
            claim = new ModelGate.Claim(
                    id, request.model(), request.system().length(), call.maxInput(), request.maxOutputTokens());
            driver.gate.admit(claim, admission -> admitted(state, call, admission));
        } else {
            long news = Math.max(driver.noteFeed.latestNoteFor(id), driver.noteFeed.latestMessageFor(id));
            finish(state, world.work.perform(state, effect, Math.max(state.heard(), news)));
        }
    }

    private void finish(AgentState state, List<AgentEvent> facts) {
        world.time.after(world.time.latency(), step(() -> decide(state, facts)));
    }

    private void admitted(AgentState state, AgentEffect.CallModel call, ModelGate.Admission admission) {
        if (stopped) {
            return;
        }
        if (admission instanceof ModelGate.Refused refused) {
            settle(null);
            finish(state, List.of(new AgentBlocked(refused.reason(), refused.everyone())));
            return;
        }
        ModelRequest request = call.request().withOutput(((ModelGate.Admitted) admission).outputTokens());
        ModelOutcome outcome = world.provider.answer(request, state);
        world.referee.sent(request, state.attempt(), outcome);
        long millis = 100L + world.time.random.nextInt(1500);
        boolean late = millis > call.millisLeft();
        if (outcome instanceof ModelOutcome.Answered || world.time.chance(0.3)) {
            world.time.after(Math.min(50, call.millisLeft()), step(() -> driver.gate.started(claim)));
        }
        world.time.after(Math.min(millis, call.millisLeft()), step(() -> {
            if (!late && outcome instanceof ModelOutcome.Answered answered) {
                world.referee.billed(answered.reply().usage());
            }
            settle(late ? null : outcome);
            finish(state, late ? call.outOfTime() : call.facts(outcome, millis));
        }));
    }

    private void settle(ModelOutcome outcome) {
        if (claim != null) {
            driver.gate.settle(claim, outcome);
            claim = null;
        }
    }
}
