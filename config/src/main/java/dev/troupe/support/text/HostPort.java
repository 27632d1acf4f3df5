package dev.troupe.support.text;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a member of a cluster listens. Port 0 stands for any that is free. */
public record HostPort(String host, int port) {
    public static final int MAX_PORT = 65_535;

    private static final Pattern FORM =
            Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([A-Za-z0-9][A-Za-z0-9._-]{0,252})):(\\d{1,5})");

    /** @throws UserError unless the text is {@code HOST:PORT} */
    public static HostPort parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > MAX_PORT) {
            throw new UserError("'" + Text.line(text, 80)
                    + "' is not an address. Write HOST:PORT, as in 10.0.0.5:7355 or [fd00::5]:7355.");
        }
        return new HostPort(requireNonNullElse(parts.group(1), parts.group(2)), Integer.parseInt(parts.group(3)));
    }

    /** Returns the host as it is written in a URL, where an IPv6 address has brackets. */
    public String bracketed() {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    @Override
    public String toString() {
        return bracketed() + ":" + port;
    }
}
