package dev.troupe.workspace.git;

import org.eclipse.jgit.util.QuotedString;

/** Reads a path as git prints it: in double quotes and with escapes, if it holds unusual characters. */
public final class QuotedPaths {
    private QuotedPaths() {}

    /** Text that is not in quotes is returned as it is. */
    public static String unquote(String printed) {
        return printed.startsWith("\"") ? QuotedString.GIT_PATH.dequote(printed) : printed;
    }
}
