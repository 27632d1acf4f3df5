package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * Shows a name or a line that git gave as bytes, so that different bytes never look the same. The bytes are passed as
 * a string with one character for each.
 */
final class EscapedBytes {
    private static final Pattern NOT_ASCII = Pattern.compile("[^\\p{ASCII}]");

    private EscapedBytes() {}

    /** Returns the bytes as UTF-8. If they are not valid in it, each that is not ASCII is written like {@code \xE9}. */
    static String shown(String bytes) {
        return isUtf8(bytes)
                ? decoded(bytes)
                : NOT_ASCII
                        .matcher(bytes)
                        .replaceAll(found -> "\\\\x"
                                + HexFormat.of().withUpperCase().toHexDigits((byte)
                                        found.group().charAt(0)));
    }

    static String decoded(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    static boolean isUtf8(String bytes) {
        return new String(decoded(bytes).getBytes(UTF_8), ISO_8859_1).equals(bytes);
    }
}
