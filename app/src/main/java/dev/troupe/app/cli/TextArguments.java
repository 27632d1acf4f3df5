package dev.troupe.app.cli;

import dev.troupe.config.document.Documents;
import dev.troupe.support.text.UserError;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/** Reads arguments that stand for longer text. A {@code -} means standard input, and a goal may name a file. */
final class TextArguments {
    static final String STANDARD_INPUT = "-";
    private static final String INPUT_NAME = "standard input";
    private static final Pattern DOCUMENT_NAME = Pattern.compile("(?i)[\\w./~-]+\\.(md|txt|ya?ml|json)");

    private TextArguments() {}

    /** Returns the argument itself, or all of standard input if it is {@code -}. */
    static String text(Invocation invocation, String argument) throws IOException {
        return argument.equals(STANDARD_INPUT)
                ? Documents.text(input(invocation), INPUT_NAME).strip()
                : argument;
    }

    /** Works like {@link #text}, except that the name of a file gives that file's text. */
    static String goal(Invocation invocation, String argument) throws IOException {
        // Unlike a Path, a File takes any text as its name.
        File file = argument.startsWith("/")
                ? new File(argument)
                : new File(invocation.process().directory().toFile(), argument);
        if (argument.equals(STANDARD_INPUT) || !file.exists() || file.isDirectory()) {
            if (DOCUMENT_NAME.matcher(argument).matches()) {
                throw new UserError("there is no file " + argument + ". Check the path, or write a sentence.");
            }
            return text(invocation, argument);
        }
        try (InputStream in = new FileInputStream(file)) {
            String text = Documents.text(in.readNBytes(Documents.MAX_BYTES + 1), argument)
                    .strip();
            if (text.isEmpty() || text.indexOf('\0') >= 0) {
                throw new UserError(argument + " is a file, and holds no text. Name another, or write a sentence.");
            }
            invocation.err().line("Read the text of " + argument + ".");
            return text;
        }
    }

    static byte[] input(Invocation invocation) throws IOException {
        if (invocation.process().attended()) {
            invocation.err().line("Reading standard input. End it with Ctrl-D.");
        }
        byte[] bytes = invocation.process().in().readNBytes(Documents.MAX_BYTES + 1);
        if (bytes.length == 0) {
            throw new UserError("- stands for standard input, which is empty. Pipe the text in, and give - only once.");
        }
        return bytes;
    }
}
