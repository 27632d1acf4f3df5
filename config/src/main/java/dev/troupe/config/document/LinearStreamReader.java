package dev.troupe.config.document;

import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Lets SnakeYAML look ahead in the whole text. The library's own reader copies its look-ahead buffer after every 1,024
 * characters, so the time to read one long value would grow with the square of its length.
 */
final class LinearStreamReader extends StreamReader {
    private final int[] codePoints;

    LinearStreamReader(String text) {
        super(text);
        this.codePoints = text.codePoints().toArray();
    }

    /** Returns the code point at the index of a SnakeYAML mark, or 0 if the index is past the end. */
    int at(int index) {
        return index < codePoints.length ? codePoints[index] : 0;
    }

    @Override
    public int peek(int ahead) {
        // The library checks for control characters only when it reads the text itself, and it would take a NUL for the
        // end of the text.
        int character = at(getIndex() + ahead);
        return character == 0 && getIndex() + ahead < codePoints.length ? '\uFFFD' : character;
    }

    @Override
    public String prefix(int length) {
        return new String(codePoints, getIndex(), Math.min(length, codePoints.length - getIndex()));
    }

    @Override
    public String prefixForward(int length) {
        String prefix = prefix(length);
        forward(length);
        return prefix;
    }
}
