package dev.troupe.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.app.service.HandoverWorker;
import dev.troupe.app.service.PreparedRun;
import dev.troupe.app.service.SpawnOutput;
import dev.troupe.app.service.SpawnRequest;
import dev.troupe.app.service.Spawner;
import dev.troupe.app.terminal.Printer;
import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.app.terminal.Signals;
import dev.troupe.coordinator.launch.RunDriver;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/** The entry point of a process that {@link Spawner} starts. It reads a request, replies, and drives the run. */
public final class SpawnedMain {
    private final SpawnRequest request;
    private final SpawnOutput output = new SpawnOutput();

    private SpawnedMain(SpawnRequest request) {
        this.request = request;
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
                () -> carryOut(new Invocation(process, new RunCommand().syntax().parse(request.flags()))));
        output.answer(null);
        return code;
    }

    private int carryOut(Invocation invocation) throws IOException, InterruptedException {
        if (HandoverWorker.takes(request)) {
            HandoverWorker.carryOut(invocation.repository(), invocation.starter(), request, output);
            return ExitCode.OK;
        }
        PreparedRun run = invocation.starter().prepare(request);
        output.answer(run.folder());
        RunDriver driver = run.driver();
        return driver == null ? ExitCode.OK : ForegroundRun.driveAndReport(invocation, driver);
    }
}
