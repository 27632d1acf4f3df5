package dev.troupe.config.document;

import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Lets SnakeYAML look ahead in the whole text. Its own reader copies all that it has looked ahead at for each further
 * 1,024 characters, which makes one long value quadratic.
 */
final class LinearStreamReader extends StreamReader {
    private final int[] codePoints;

    LinearStreamReader(String text) {
        super(text);
        this.codePoints = text.codePoints().toArray();
    }

    /** The code point at an index that a mark gives, or 0 past the end. */
    int at(int index) {
        return index < codePoints.length ? codePoints[index] : 0;
    }

    @Override
    public int peek(int ahead) {
        // Only the library's own reading refuses a control character, and a NUL would pass for the end.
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
