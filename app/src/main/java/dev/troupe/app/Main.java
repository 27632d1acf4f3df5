package dev.troupe.app;

import dev.troupe.app.cli.Commands;
import dev.troupe.app.cli.Preload;
import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.app.terminal.Signals;
import java.util.List;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        int code;
        try (Preload preload = Preload.forCommand(List.of(arguments))) {
            code = Commands.execute(ProcessContext.ofProcess(), List.of(arguments));
        }
        Signals.finished();
        System.exit(code);
    }
}
