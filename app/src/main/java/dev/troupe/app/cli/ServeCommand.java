package dev.troupe.app.cli;

import dev.troupe.app.service.RunService;
import dev.troupe.app.terminal.Signals;
import dev.troupe.app.web.WebServer;
import dev.troupe.support.io.Json;
import dev.troupe.support.log.LogLevel;
import dev.troupe.support.log.Logs;
import dev.troupe.support.text.HostPort;
import java.util.concurrent.CountDownLatch;

final class ServeCommand implements Command {
    private static final String PORT = "--port";

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Watch and steer runs in a browser, or over HTTP.")
                .option(PORT, "N", "The port on 127.0.0.1. Default: 0, which is any that is free.")
                .runSettings()
                .examples("serve", "serve --port 7400 --max-cost 20");
    }

    @Override
    public int run(Invocation invocation) throws InterruptedException {
        int port = invocation.has(PORT) ? (int) invocation.option(PORT).whole(0, HostPort.MAX_PORT) : 0;
        // Loading the settings refuses a wrong flag now, and not at the first run.
        LogLevel level = invocation.load(null).settings().logLevel();
        RunService service = invocation.service();
        CountDownLatch stopped = new CountDownLatch(1);
        try (Logs.Registration log = ProcessLogs.openShared(invocation.process(), level);
                WebServer server = new WebServer(service, port, invocation.err()::line);
                Signals signals = new Signals(stopped::countDown)) {
            invocation.print(Json.object().put("url", server.url()), server.url());
            invocation
                    .err()
                    .line(
                            "Open that address. Whoever has it can run commands as you. Ctrl-C stops the server, and its runs go on.");
            stopped.await();
        }
        return ExitCode.OK;
    }
}
