package dev.troupe.app.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.service.Splitter;
import dev.troupe.app.view.RunText;
import dev.troupe.app.view.TextTable;
import dev.troupe.coordinator.machine.VerdictText;
import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.util.List;

final class SplitCommand implements Command {
    private static final String BY = "--by";
    private static final String MAX_FILES = "--max-files";

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Cut a run's branch into verified branches that can be reviewed apart.")
                .optionalRun()
                .option(
                        BY,
                        "owner|folder",
                        "A sharded task gives a piece for each CODEOWNERS owner, or each top folder.")
                .option(MAX_FILES, "N", "Cut a sharded task's piece further if it has more files.")
                .examples("split --by owner", "split k3f9 --by folder --max-files 200");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        if (!invocation.has(BY)) {
            throw new UserError("split needs --by owner, which reads CODEOWNERS, or --by folder.");
        }
        Splitter.By by = invocation.option(BY).choice(Splitter.By.class);
        int maxFiles = invocation.has(MAX_FILES)
                ? (int) invocation.option(MAX_FILES).whole(1, Splitter.MAX_FILES)
                : Integer.MAX_VALUE;
        RunFolder run = invocation.service().findWithBranch(invocation.runName());
        List<Splitter.VerifiedPiece> pieces =
                new Splitter(invocation.starter().environment(), invocation.err()::line).split(run, by, maxFiles);
        ArrayNode json = Json.MAPPER.createArrayNode();
        TextTable table = new TextTable().row("BRANCH", "FILES", "VERIFY", "OWNERS", "NEEDS");
        boolean red = false;
        for (Splitter.VerifiedPiece verified : pieces) {
            Piece piece = verified.piece();
            VerifyFinished verdict = verified.verdict();
            ObjectNode item = json.addObject().put("branch", piece.branch()).put("title", piece.title());
            piece.files().forEach(item.putArray("files")::add);
            piece.owners().forEach(item.putArray("owners")::add);
            piece.needs().forEach(item.putArray("needs")::add);
            item.put("verified", verdict == null ? null : verdict.green());
            table.row(
                    piece.branch(),
                    Text.number(piece.files().size()),
                    verdict == null ? "none" : RunText.outcome(verdict, "FAILED"),
                    Text.some(piece.owners(), 3),
                    Text.some(piece.needs(), 2));
            if (verdict != null && !verdict.green()) {
                red = true;
                invocation
                        .err()
                        .line("\nVerify is red on " + piece.branch() + ":\n" + VerdictText.failures(verdict, 2000));
            }
        }
        invocation.print(json, table.toString().stripTrailing());
        String publish = "troupe publish " + run.id() + invocation.repositoryFlag();
        invocation
                .err()
                .line(
                        red
                                ? "\nA red piece does not stand without the others. To publish the run as one: "
                                        + publish + " --whole"
                                : "\nNext: " + publish);
        return red ? ExitCode.UNFINISHED : ExitCode.OK;
    }
}
