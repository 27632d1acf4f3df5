package dev.troupe.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.app.spawn.Order;
import dev.troupe.app.spawn.Receipt;
import dev.troupe.app.spawn.Spawner;
import dev.troupe.app.view.Printer;
import dev.troupe.config.Documents;
import dev.troupe.config.Json;
import dev.troupe.config.Option;
import dev.troupe.config.Settings;
import dev.troupe.config.UserError;
import dev.troupe.coordinator.runtime.Launcher;
import dev.troupe.coordinator.runtime.Past;
import dev.troupe.coordinator.runtime.RunDriver;
import dev.troupe.coordinator.runtime.Site;
import dev.troupe.state.Plan;
import dev.troupe.state.RunEvent.RunStarted;
import dev.troupe.state.RunFolder;
import dev.troupe.state.run.RunState;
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
public final class Spawned {
    private final Order order;
    private final Output output = new Output();

    private Spawned(Order order) {
        this.order = order;
    }

    public static void main(String[] arguments) throws IOException {
        int code = new Spawned(Json.MAPPER.readValue(System.in, Order.class)).execute();
        Signals.finished();
        System.exit(code);
    }

    private int execute() throws IOException {
        Printer printer = new Printer(new PrintStream(output, false, UTF_8));
        Host host = new Host(
                System.getenv(),
                Path.of("").toAbsolutePath(),
                InputStream.nullInputStream(),
                printer,
                printer,
                false,
                false,
                false);
        int code = Main.explainingFailure(
                host,
                () -> carryOut(new Invocation(host, new RunCommand().syntax().parse(order.flags()))));
        output.answer(null);
        return code;
    }

    private int carryOut(Invocation call) throws IOException, InterruptedException {
        String text = order.texts().get(0);
        return switch (order.kind()) {
            case GOAL -> drive(call, call.launcher(parking(call.site())).run(text, null, false));
            case QUESTIONS -> drive(call, call.launcher(parking(call.site())).investigate(order.texts()));
            case PLAN, MCP_PLAN -> {
                Site site = parking(call.site());
                Plan plan = site.readPlan(
                        Documents.parse(text.getBytes(UTF_8), "plan"), "Carry out the plan", Set.of(), false);
                Launcher launcher = call.launcher(withVerifyOf(plan, site));
                yield drive(
                        call,
                        order.kind() == Order.Kind.PLAN
                                ? launcher.run(plan.goal(), plan, false)
                                : launcher.runForMcpClient(plan));
            }
            case RESUME, RETRY -> resume(call, call.runs().find(text), order.kind() == Order.Kind.RETRY);
        };
    }

    private int resume(Invocation call, RunFolder folder, boolean retry) throws IOException, InterruptedException {
        if (folder.isLive()) {
            throw Launcher.stillRunning(folder);
        }
        Past past = Past.read(folder);
        RunState state = past.state();
        if (state.start().mode() == RunStarted.Mode.CHAT) {
            throw new UserError(
                    folder.id() + " is a chat, which needs a terminal. Continue it with: troupe resume " + folder.id());
        }
        Launcher launcher = call.launcher(parking(call.unchangedSiteOf(state)));
        if (!retry && launcher.isFinished(state)) {
            output.answer(folder);
            return Exit.OK;
        }
        return drive(call, launcher.resume(folder, past, retry, null));
    }

    /** A flag would replace the plan's own verify, and whoever sent the plan does not see the server's flags. */
    private static Site withVerifyOf(Plan plan, Site site) {
        Settings settings = site.settings();
        if (plan.verify() == null || !settings.isGiven(Option.VERIFY)) {
            return site;
        }
        List<String> both = Stream.concat(plan.verify().stream(), settings.texts(Option.VERIFY).stream())
                .distinct()
                .toList();
        return site.with(settings.with(Option.VERIFY, both));
    }

    /** Nobody is here to ask, so requests for approval wait for an answer from elsewhere. */
    private static Site parking(Site site) {
        return site.settings().isSet(Option.APPROVE) ? site : site.with(Option.APPROVE, "ask");
    }

    private int drive(Invocation call, RunDriver driver) throws IOException, InterruptedException {
        output.answer(driver.folder());
        return Driving.driveAndReport(call, driver);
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
            System.out.writeBytes(new Receipt(run == null ? null : run.id(), early.toString(UTF_8))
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
