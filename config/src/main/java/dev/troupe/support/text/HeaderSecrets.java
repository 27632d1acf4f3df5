package dev.troupe.support.text;

import java.util.List;

/** Finds the texts to redact in HTTP headers that a user has given. */
public final class HeaderSecrets {
    private HeaderSecrets() {}

    /** The whole value, and the token alone where the value starts with a scheme such as Bearer. */
    public static List<String> inValue(String value) {
        return List.of(value.strip(), value.strip().replaceFirst("(?i)^(bearer|basic|token) +", ""));
    }

    /** @param lines headers in the form {@code Name: value} */
    public static List<String> inLines(String lines) {
        return lines.lines()
                .flatMap(line -> inValue(line.substring(line.indexOf(':') + 1)).stream())
                .toList();
    }
}
