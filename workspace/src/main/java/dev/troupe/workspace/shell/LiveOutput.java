package dev.troupe.workspace.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.config.settings.Secrets;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.function.Consumer;

/**
 * Passes a command's output on as it arrives, redacted and without terminal codes. It holds back only an end that may
 * turn out to be the start of a character, an escape sequence or a secret.
 */
final class LiveOutput {
    private static final int MAX_ESCAPE_CHARACTERS = 256;

    private final Secrets secrets;
    private final Consumer<String> sink;
    private final CharsetDecoder decoder = UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    private ByteBuffer undecoded = ByteBuffer.allocate(0);
    private String unfiltered = "";
    private String unredacted = "";
    private boolean finished;

    LiveOutput(Secrets secrets, Consumer<String> sink) {
        this.secrets = secrets;
        this.sink = sink;
    }

    synchronized void add(byte[] bytes, int count) {
        if (finished) {
            return;
        }
        undecoded = ByteBuffer.allocate(undecoded.remaining() + count)
                .put(undecoded)
                .put(bytes, 0, count)
                .flip();
        CharBuffer decoded = CharBuffer.allocate(undecoded.remaining());
        decoder.decode(undecoded, decoded, false);
        String raw = unfiltered + decoded.flip();
        int escape = raw.lastIndexOf('\u001b');
        boolean mayGoOn = escape >= 0 && raw.length() - escape < MAX_ESCAPE_CHARACTERS && raw.indexOf('\n', escape) < 0;
        int filtered = mayGoOn ? escape : raw.length();
        unfiltered = raw.substring(filtered);
        String text = unredacted + TerminalCodeFilter.of(raw.substring(0, filtered));
        int safe = safeLength(text);
        unredacted = text.substring(safe);
        pass(secrets.redact(text.substring(0, safe)));
    }

    /** A command that was killed may have printed half a secret, which the mark of a cut gets redacted. */
    synchronized void finish() {
        finished = true;
        String rest = unredacted + TerminalCodeFilter.of(unfiltered + UTF_8.decode(undecoded));
        String redacted = secrets.redact(rest + "…");
        pass(redacted.substring(0, redacted.length() - 1));
    }

    private void pass(String text) {
        if (!text.isEmpty()) {
            sink.accept(text);
        }
    }

    /** The longest start of the text at whose end no secret can be cut in two. */
    private int safeLength(String text) {
        int safe = text.length();
        for (int before = -1; safe != before; ) {
            before = safe;
            for (String secret : secrets.values()) {
                for (int at = Math.max(0, safe - secret.length() + 1); at < safe; at++) {
                    if (text.regionMatches(at, secret, 0, Math.min(secret.length(), text.length() - at))) {
                        safe = at;
                    }
                }
            }
        }
        return safe;
    }
}
