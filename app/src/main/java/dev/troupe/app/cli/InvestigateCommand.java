package dev.troupe.app.cli;

import dev.troupe.config.settings.Option;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

final class InvestigateCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Answer questions about the working tree, with read-only agents in parallel.")
                .argument("QUESTION", "1..*", "The planner splits one question. Several get an agent each.")
                .option(FromOption.FLAG, "RUN", FromOption.HELP)
                .runSettings(Option.VERIFY, Option.REPAIRS, Option.REPLANS, Option.REVIEW)
                .examples(
                        "investigate \"Why can an order be charged twice?\"",
                        "investigate \"Where is the cache filled?\" \"What empties it?\"");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        List<String> questions = new ArrayList<>();
        for (String argument : invocation.arguments()) {
            questions.add(TextArguments.goal(invocation, argument.strip()));
        }
        if (questions.stream().anyMatch(String::isEmpty)) {
            throw new UserError(
                    "a question is empty. Ask one, as in: troupe investigate \"Where is the cache filled?\"");
        }
        if (questions.size() > 2 && questions.stream().allMatch(question -> question.matches("[\\p{ASCII}&&\\S]+"))) {
            throw new UserError("each of these " + questions.size()
                    + " words would be a question of its own. Put the question in quotes.");
        }
        return ForegroundRun.driveAndReport(
                invocation,
                FromOption.apply(invocation, invocation.starter().launcher()).investigate(questions));
    }
}
