package dev.troupe.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.app.service.SpawnReply;
import dev.troupe.app.service.SpawnRequest;
import dev.troupe.app.service.Spawner;
import dev.troupe.app.terminal.Printer;
import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.app.terminal.Signals;
import dev.troupe.config.document.Documents;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.launch.Launcher;
import dev.troupe.coordinator.launch.RecoveredRun;
import dev.troupe.coordinator.launch.RunDriver;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entry point of a process that {@link Spawner} starts: it reads an order, answers, and drives the run. */
public final class SpawnedMain {
    private final SpawnRequest order;
    private final Output output = new Output();

    private SpawnedMain(SpawnRequest order) {
        this.order = order;
    }

    public static void main(String[] arguments) throws IOException {
        int code = new SpawnedMain(Json.MAPPER.readValue(System.in, SpawnRequest.class)).execute();
        Signals.finished();
        System.exit(code);
    }

    private int execute() throws IOException {
        Printer printer = new Printer(new PrintStream(output, false, UTF_8));
        ProcessContext process = new ProcessContext(
                System.getenv(),
                Path.of("").toAbsolutePath(),
                InputStream.nullInputStream(),
                printer,
                printer,
                false,
                false,
                false);
        int code = Failures.explain(
                process,
                () -> carryOut(new Invocation(process, new RunCommand().syntax().parse(order.flags()))));
        output.answer(null);
        return code;
    }

    private int carryOut(Invocation invocation) throws IOException, InterruptedException {
        String text = order.texts().get(0);
        return switch (order.kind()) {
            case GOAL ->
                drive(
                        invocation,
                        invocation
                                .launcher(parking(invocation.runEnvironment()))
                                .run(text, null, false));
            case QUESTIONS ->
                drive(
                        invocation,
                        invocation
                                .launcher(parking(invocation.runEnvironment()))
                                .investigate(order.texts()));
            case PLAN, MCP_PLAN -> {
                RunEnvironment runEnvironment = parking(invocation.runEnvironment());
                Plan plan = runEnvironment.readPlan(
                        Documents.parse(text.getBytes(UTF_8), "plan"), "Carry out the plan", Set.of(), false);
                Launcher launcher = invocation.launcher(withVerifyOf(plan, runEnvironment));
                yield drive(
                        invocation,
                        order.kind() == SpawnRequest.Kind.PLAN
                                ? launcher.run(plan.goal(), plan, false)
                                : launcher.runForMcpClient(plan));
            }
            case RESUME, RETRY ->
                resume(invocation, invocation.runs().find(text), order.kind() == SpawnRequest.Kind.RETRY);
        };
    }

    private int resume(Invocation invocation, RunFolder folder, boolean retry)
            throws IOException, InterruptedException {
        if (folder.isLive()) {
            throw Launcher.stillRunning(folder);
        }
        RecoveredRun recovered = RecoveredRun.read(folder);
        RunState state = recovered.state();
        if (state.start().mode() == RunStarted.Mode.CHAT) {
            throw new UserError(
                    folder.id() + " is a chat, which needs a terminal. Continue it with: troupe resume " + folder.id());
        }
        Launcher launcher = invocation.launcher(parking(invocation.unchangedEnvironmentOf(state)));
        if (!retry && launcher.isFinished(state)) {
            output.answer(folder);
            return ExitCode.OK;
        }
        return drive(invocation, launcher.resume(folder, recovered, retry, null));
    }

    /** A flag would replace the plan's own verify, and whoever sent the plan does not see the server's flags. */
    private static RunEnvironment withVerifyOf(Plan plan, RunEnvironment runEnvironment) {
        Settings settings = runEnvironment.settings();
        if (plan.verify() == null || !settings.isGiven(Option.VERIFY)) {
            return runEnvironment;
        }
        List<String> both = Stream.concat(plan.verify().stream(), settings.texts(Option.VERIFY).stream())
                .distinct()
                .toList();
        return runEnvironment.with(settings.with(Option.VERIFY, both));
    }

    /** Nobody is here to ask, so requests for approval wait for an answer from elsewhere. */
    private static RunEnvironment parking(RunEnvironment runEnvironment) {
        return runEnvironment.settings().isSet(Option.APPROVE)
                ? runEnvironment
                : runEnvironment.with(Option.APPROVE, "ask");
    }

    private int drive(Invocation invocation, RunDriver driver) throws IOException, InterruptedException {
        output.answer(driver.folder());
        return ForegroundRun.driveAndReport(invocation, driver);
    }

    /** What the process says: kept for the receipt, and from then on added to the run's log. */
    private static final class Output extends OutputStream {
        private final ByteArrayOutputStream early = new ByteArrayOutputStream();
        private OutputStream target = early;
        private boolean answered;

        synchronized void answer(@Nullable RunFolder run) throws IOException {
            if (answered) {
                return;
            }
            if (run != null) {
                target = new FileOutputStream(Spawner.log(run).toFile(), true);
            }
            answered = true;
            System.out.writeBytes(new SpawnReply(run == null ? null : run.id(), early.toString(UTF_8))
                    .line()
                    .getBytes(UTF_8));
            System.out.flush();
        }

        @Override
        public synchronized void write(int single) throws IOException {
            target.write(single);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
            target.write(bytes, offset, length);
        }
    }
}
