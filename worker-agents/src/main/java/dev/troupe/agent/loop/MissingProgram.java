package dev.troupe.agent.loop;

import dev.troupe.state.event.AgentEvent;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises a check that cannot pass, whatever an agent does, because it names a program that is not installed. */
final class MissingProgram {
    private static final int NOT_FOUND = 127;
    private static final Pattern COMPLAINT =
            Pattern.compile("(?m)(?:^|: )'?([^\\s:']+)'?: (command not found|No such file or directory)$");
    private static final Pattern FALLBACK = Pattern.compile("\\|\\||\\b(if|while|until)\\s");

    private MissingProgram() {}

    /**
     * Returns the program's name. A relative path does not count, since the task may be meant to make that file. Nor
     * does a program that only a script of the check calls.
     */
    static Optional<String> of(AgentEvent.CommandFinished command) {
        // In a pipe or a substitution the exit code is another's. A check may also have a fallback for the program.
        boolean mayBeCause = command.exit() == NOT_FOUND
                || !FALLBACK.matcher(command.command()).find();
        if (command.purpose() != AgentEvent.CommandFinished.Purpose.CHECK || !mayBeCause) {
            return Optional.empty();
        }
        List<String> words = List.of(command.command().split("[\\s;&|()`\"'<>]+"));
        return COMPLAINT
                .matcher(command.output())
                .results()
                .reduce((earlier, later) -> command.exit() == NOT_FOUND ? later : earlier)
                .filter(found -> found.group(1).contains("/")
                        ? found.group(1).startsWith("/") && command.exit() == NOT_FOUND
                        : found.group(2).equals("command not found"))
                .map(found -> found.group(1))
                .filter(words::contains);
    }
}
