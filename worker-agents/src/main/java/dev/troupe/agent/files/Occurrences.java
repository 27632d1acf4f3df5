package dev.troupe.agent.files;

import java.util.stream.IntStream;
import scala.collection.immutable.WrappedString;

/** Searches for literal text in time that grows with the text's length, however repetitive it is. */
final class Occurrences {
    /** {@link String#indexOf} may compare all of the wanted text at every index, so it gets only short ones. */
    private static final int MAX_SHORT_CHARACTERS = 64;

    private Occurrences() {}

    /** The first index, at {@code from} or later, at which {@code wanted} starts, or -1. */
    static int next(String wanted, String text, int from) {
        return wanted.length() <= MAX_SHORT_CHARACTERS
                ? text.indexOf(wanted, from)
                : new WrappedString(text).indexOfSlice(new WrappedString(wanted), from);
    }

    /** The start of each occurrence that does not overlap the one before it. {@code wanted} must not be empty. */
    static int[] all(String wanted, String text) {
        return IntStream.iterate(next(wanted, text, 0), at -> at >= 0, at -> next(wanted, text, at + wanted.length()))
                .toArray();
    }
}
