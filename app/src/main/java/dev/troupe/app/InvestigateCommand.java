package dev.troupe.app;

import dev.troupe.config.Option;
import dev.troupe.config.UserError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

final class InvestigateCommand implements Command {
    @Override
    public String name() {
        return "investigate";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(this, "Answer questions about the working tree, with read-only agents in parallel.")
                .argument("QUESTION", "1..*", "The planner splits one question. Several get an agent each.")
                .runSettings(Option.VERIFY, Option.REPAIRS, Option.REPLANS)
                .examples(
                        "investigate \"Why can an order be charged twice?\"",
                        "investigate \"Where is the cache filled?\" \"What empties it?\"");
    }

    @Override
    public int run(Invocation call) throws IOException, InterruptedException {
        List<String> questions = new ArrayList<>();
        for (String argument : call.arguments()) {
            questions.add(TextArguments.goal(call, argument.strip()));
        }
        if (questions.stream().anyMatch(String::isEmpty)) {
            throw new UserError(
                    "a question is empty. Ask one, as in: troupe investigate \"Where is the cache filled?\"");
        }
        if (questions.size() > 2 && questions.stream().allMatch(question -> question.matches("[\\p{ASCII}&&\\S]+"))) {
            throw new UserError("each of these " + questions.size()
                    + " words would be a question of its own. Put the question in quotes.");
        }
        return Driving.driveAndReport(call, call.launcher(call.site()).investigate(questions));
    }
}
