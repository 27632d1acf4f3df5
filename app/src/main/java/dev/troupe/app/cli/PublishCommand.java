package dev.troupe.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.app.service.Publisher;
import dev.troupe.app.service.RunService;
import dev.troupe.app.view.TextTable;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.io.IOException;

final class PublishCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Push a run's branch, or its pieces, and open a draft pull request for each.")
                .optionalRun()
                .option("--remote", "NAME", "Where to push. Default: origin.")
                .option(
                        "--base",
                        "BRANCH",
                        "The branch to merge into. Default: the one that you are on, if the remote has it.")
                .flag("--whole", "Publish the run's own branch, although it was split.")
                .examples("publish", "publish k3f9 --remote upstream --base release");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        RunService service = invocation.service();
        Publisher.Request request = new Publisher.Request(
                requireNonNullElse(invocation.option("--remote").ifPresent(DocumentNode::text), "origin"),
                invocation.option("--base").ifPresent(DocumentNode::text),
                invocation.has("--whole"));
        // Here latest is the newest run even if it has no branch, so that an older run is never pushed by mistake.
        Publisher.Result result = service.publish(invocation.run(), request, invocation.err()::line);
        ArrayNode json = Json.MAPPER.createArrayNode();
        TextTable table = new TextTable();
        for (Publisher.Published branch : result.branches()) {
            json.addObject()
                    .put("branch", branch.branch())
                    .put("title", branch.title())
                    .put("status", Text.label(branch.status()))
                    .put("url", branch.url())
                    .put("text", branch.text().toString());
            table.row(
                    branch.branch(),
                    Text.label(branch.status()),
                    requireNonNullElse(branch.url(), "its text is in " + branch.text()));
        }
        invocation.print(json, table.toString().stripTrailing());
        if (result.problems().isEmpty()) {
            return ExitCode.OK;
        }
        result.problems().stream()
                .distinct()
                .forEach(problem -> invocation.err().line("troupe: " + problem));
        invocation.err().line("Then publish again, and it goes on from here.");
        return ExitCode.UNFINISHED;
    }
}
