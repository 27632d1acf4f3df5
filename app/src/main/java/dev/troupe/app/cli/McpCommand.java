package dev.troupe.app.cli;

import dev.troupe.app.mcp.TroupeMcpServer;
import dev.troupe.app.service.RunService;
import dev.troupe.support.io.Version;
import dev.troupe.support.log.LogLevel;
import dev.troupe.support.log.Logs;
import java.io.IOException;

final class McpCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(
                        this, "Serve Troupe to an MCP client over stdio. The options hold for each run that it starts.")
                .runSettings()
                .examples("mcp", "mcp -C ~/src/shop --verify \"npm test\" --max-cost 10");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        // Loading the settings refuses a wrong flag now, when the client is being set up, and not at the first run.
        LogLevel level = invocation.load(null).settings().logLevel();
        RunService service = invocation.service();
        if (invocation.process().attended()) {
            invocation.err().line("This command is for an MCP client to start. It now waits for one; Ctrl-D ends it.");
        }
        try (Logs.Registration log = ProcessLogs.openShared(invocation.process(), level)) {
            TroupeMcpServer.serve(
                    service,
                    Version.number(),
                    invocation.process().in(),
                    invocation.out().raw());
        }
        return ExitCode.OK;
    }
}
