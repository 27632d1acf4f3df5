package dev.troupe.coordinator.simulation;

import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentLoop;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.loop.FeedSnapshot;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.EventDraft;
import java.util.List;
import java.util.function.Consumer;

/** One agent: the real {@link AgentLoop} on the fake clock. It can crash between any two steps, and then restarts. */
final class SimulatedAgent implements AgentLoop.AgentPorts {
    final String id;

    private final World world;
    private final SimulatedProcess process;
    private final AgentRules rules;
    /** Null once the agent has stopped. */
    private AgentLoop loop;

    private ModelGate.Claim claim;
    private int restarts;
    private boolean busy;
    private boolean blocked;

    SimulatedAgent(World world, SimulatedProcess process, Job.RunAgent job) {
        this.world = world;
        this.process = process;
        this.id = job.agent();
        this.rules = job.rules();
        startLoop();
    }

    /** Whether it is carrying out an effect. */
    boolean isBusy() {
        return busy;
    }

    void stop() {
        if (loop != null) {
            endLoop();
            process.tell(coordinator -> coordinator.onAgentGone(id));
        }
    }

    private void startLoop() {
        loop = new AgentLoop(id, rules, this);
        loop.start();
    }

    private void endLoop() {
        loop.onStopped();
        loop = null;
        busy = false;
        settle(null);
    }

    /** Wraps the delivery of an outcome. The process or this agent may crash first, and an ended loop gets nothing. */
    private Runnable step(Runnable next) {
        AgentLoop waiting = loop;
        return () -> {
            if (loop != waiting || world.crashes()) {
                return;
            }
            // Once a block is recorded the loop only rests, so nothing is left that could crash it.
            if (world.time.fault(world.scenario.agentCrashes) && !blocked) {
                crash();
            } else {
                next.run();
            }
        };
    }

    /** This is what Pekko's supervision does for the real actor. */
    private void crash() {
        world.count("agent crash");
        process.tell(coordinator -> coordinator.onAgentCrashed(id, "a simulated crash"));
        if (restarts++ < AgentActor.MAX_RESTARTS) {
            endLoop();
            startLoop();
        } else {
            stop();
        }
    }

    private Runnable decision(Consumer<AgentLoop> outcome) {
        return step(() -> {
            AgentLoop deciding = loop;
            busy = false;
            outcome.accept(deciding);
            blocked = deciding.decision().events().stream().anyMatch(AgentBlocked.class::isInstance);
            world.referee.decided(deciding.decision());
        });
    }

    @Override
    public void load() {
        process.disk.send(decision(agent -> {
            world.referee.loaded(AgentState.replay(id, world.entriesOf(id)));
            agent.onLoaded(world.entriesOf(id));
        }));
    }

    @Override
    public void append(List<EventDraft> drafts) {
        process.commit(drafts, step(loop::onWritten));
    }

    @Override
    public FeedSnapshot feed() {
        return process.noteFeed.snapshotFor(id);
    }

    @Override
    public void leave(AgentState state) {}

    @Override
    public void rest() {
        process.tell(coordinator -> coordinator.onAgentRested(id));
        stop();
    }

    @Override
    public void perform(AgentState state, AgentEffect effect) {
        busy = true;
        process.checkParallel();
        if (effect instanceof AgentEffect.CallModel call) {
            ModelRequest request = call.request();
            claim = new ModelGate.Claim(
                    id,
                    request.model(),
                    request.system().length(),
                    call.maxInput(),
                    request.maxOutputTokens(),
                    request.longCache());
            AgentLoop waiting = loop;
            process.gate.admit(claim, admission -> {
                if (loop == waiting) {
                    admitted(state, call, admission);
                }
            });
        } else {
            long news = Math.max(feed().latestNote(), feed().latestMessage());
            finish(world.work.perform(state, effect, Math.max(state.heard(), news)));
        }
    }

    private void finish(List<AgentEvent> facts) {
        world.time.after(world.time.latency(), decision(agent -> agent.onPerformed(facts)));
    }

    private void admitted(AgentState state, AgentEffect.CallModel call, ModelGate.Admission admission) {
        if (admission instanceof ModelGate.Refused refused) {
            settle(null);
            finish(List.of(new AgentBlocked(refused.reason(), refused.everyone())));
            return;
        }
        ModelRequest request = call.request().withOutput(((ModelGate.Admitted) admission).outputTokens());
        ModelOutcome outcome = world.provider.answer(request, state);
        world.referee.sent(request, state.attempt(), outcome);
        long millis = 100L + world.time.random.nextInt(1500);
        boolean late = millis > call.millisLeft();
        boolean begins = outcome instanceof ModelOutcome.Answered || world.time.chance(0.3);
        if (begins) {
            world.time.after(Math.min(50, call.millisLeft()), step(() -> {
                world.referee.billedInput(FakeProvider.inputTokens(request));
                process.gate.started(claim);
            }));
        }
        world.time.after(Math.min(millis, call.millisLeft()), step(() -> {
            if (!late && outcome instanceof ModelOutcome.Answered answered) {
                world.referee.billedOutput(answered.reply().usage().outputTokens());
            }
            settle(late ? null : outcome);
            finish(late ? call.outOfTime() : call.facts(outcome, millis, begins));
        }));
    }

    private void settle(ModelOutcome outcome) {
        if (claim != null) {
            process.gate.settle(claim, outcome);
            claim = null;
        }
    }
}
