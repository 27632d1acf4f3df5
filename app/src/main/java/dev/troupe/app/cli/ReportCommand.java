package dev.troupe.app.cli;

import dev.troupe.app.service.ReportWriter;
import dev.troupe.app.service.RunService;
import dev.troupe.app.view.RunReport;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;

final class ReportCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Print the text of a run's pull request, in Markdown.")
                .optionalRun()
                .examples("report", "report k3f9 > pull-request.md");
    }

    @Override
    public int run(Invocation invocation) {
        RunService service = invocation.service();
        RunFolder run = service.findWithBranch(invocation.runName());
        ReportWriter writer = service.reportOf(service.view(run));
        String body = writer.body(RunReport.MAX_BYTES);
        invocation.print(
                Json.object().put("run", run.id()).put("title", writer.title()).put("body", body), body);
        return ExitCode.OK;
    }
}
