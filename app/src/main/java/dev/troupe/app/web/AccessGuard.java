package dev.troupe.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who may ask, and what a browser may do with the answer. */
final class AccessGuard {
    private static final int TOKEN_BYTES = 24;
    private static final String BEARER = "Bearer ";

    /**
     * Only these host names are accepted, so a site that points its own name at loopback is refused. Any port is
     * accepted, so that a tunnel works.
     */
    private static final Pattern LOOPBACK =
            Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d{1,5})?", Pattern.CASE_INSENSITIVE);

    /** Trusted types make the browser refuse every way of turning a string into markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
            + "require-trusted-types-for 'script'; trusted-types 'none'";

    private final String token;

    AccessGuard() {
        byte[] bytes = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(bytes);
        token = HexFormat.of().formatHex(bytes);
    }

    String token() {
        return token;
    }

    void check(Context context) {
        context.header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "no-referrer")
                .header("Cross-Origin-Opener-Policy", "same-origin")
                .header("Cross-Origin-Resource-Policy", "same-origin")
                .header("Cache-Control", "no-store");
        String host = context.header("Host");
        if (host == null || !LOOPBACK.matcher(host).matches()) {
            throw new ApiError(
                    403,
                    "this server answers only to 127.0.0.1 and localhost. Use the address that troupe serve printed.");
        }
        String origin = context.header("Origin");
        if (origin != null && !origin.equalsIgnoreCase("http://" + host)) {
            throw new ApiError(
                    403,
                    "a page of another origin may not call this server. Use its own page, or a client that is no browser.");
        }
        if (!PageAssets.covers(context.path()) && !accepts(context.header("Authorization"))) {
            context.header("WWW-Authenticate", "Bearer");
            throw new ApiError(
                    401,
                    "the token is missing or wrong. Send the header 'Authorization: Bearer TOKEN', with the token that troupe serve printed.");
        }
    }

    private boolean accepts(@Nullable String header) {
        return header != null
                && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && MessageDigest.isEqual(
                        token.getBytes(UTF_8),
                        header.substring(BEARER.length()).strip().getBytes(UTF_8));
    }
}
