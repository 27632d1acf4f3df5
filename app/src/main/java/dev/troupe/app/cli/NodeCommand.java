package dev.troupe.app.cli;

import dev.troupe.app.terminal.Signals;
import dev.troupe.cluster.node.WorkerNode;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.support.io.Json;
import dev.troupe.support.log.LogFile;
import dev.troupe.support.log.Logs;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.shell.SandboxOpenings;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

final class NodeCommand implements Command {
    @Override
    public String name() {
        return "node";
    }

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Take tasks from a cluster's runs, with this machine's keys and sandbox.")
                .settings(new LinkedHashSet<>(List.of(
                        Option.CLUSTER,
                        Option.LISTEN,
                        Option.JOIN,
                        Option.SLOTS,
                        Option.MODEL,
                        Option.BASE_URL,
                        Option.SANDBOX,
                        Option.READABLE,
                        Option.WRITABLE,
                        Option.ENV,
                        Option.LOG_LEVEL)))
                .examples(
                        "node --cluster certs --listen 10.0.0.5:7355 --slots 8",
                        "node --cluster certs --listen 10.0.0.6:7355 --join 10.0.0.5:7355");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        Settings settings = SandboxOpenings.absolute(
                invocation.load(null).settings(),
                invocation.path(""),
                invocation.process().environment());
        String folder = settings.cluster();
        if (folder == null) {
            throw new UserError(
                    "a node needs its cluster's certificates, as in --cluster DIR. Make them with: troupe cluster init DIR");
        }
        CountDownLatch stopped = new CountDownLatch(1);
        String address = String.valueOf(settings.text(Option.LISTEN)).replaceAll("[^\\w.]+", "-");
        LogFile logFile = ProcessLogs.file(invocation.process(), "node-" + address, settings.logLevel());
        Consumer<String> news = line -> {
            LoggerFactory.getLogger(NodeCommand.class).info(line);
            invocation.err().line(line);
        };
        WorkerNode node = new WorkerNode(
                invocation.path(folder), settings, invocation.process().environment(), news);
        try (Logs.Registration log = Logs.open(logFile);
                node) {
            news.accept("Sandbox: " + node.sandbox().description());
            news.accept("Log: " + logFile.path());
            node.join();
            try (Signals signals = new Signals(stopped::countDown)) {
                String listen = settings.text(Option.LISTEN);
                int slots = settings.count(Option.SLOTS);
                if (invocation.json()) {
                    invocation
                            .out()
                            .line(Json.object()
                                    .put("status", "ready")
                                    .put("node", listen)
                                    .put("slots", slots)
                                    .toString());
                } else {
                    invocation.out().line("ready on " + listen + " with " + Text.count(slots, "slot"));
                }
                stopped.await();
            }
        }
        return ExitCode.OK;
    }
}
