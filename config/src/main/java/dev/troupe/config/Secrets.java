package dev.troupe.config;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Keeps secrets out of the environment of commands, and provider keys out of any text. */
public final class Secrets {
    /** A shorter value is a placeholder such as "ollama", and replacing it would damage ordinary text. */
    public static final int SHORTEST_KEY_CHARACTERS = 12;

    public static final String REDACTED = "[redacted]";

    /** These count as whole words only: KEYBOARD, GIT_AUTHOR_NAME and COMPASS_HOME are harmless. */
    private static final Set<String> WORDS =
            Set.of("KEY", "KEYS", "PASS", "PW", "PWD", "AUTH", "PAT", "JWT", "DSN", "COOKIE", "COOKIES", "BEARER");

    /** These also count inside a word, as in PGPASSWORD. TOKEN has to end it: TOKENIZERS is harmless. */
    private static final Pattern PARTS = Pattern.compile("SECRET|PASS(WORD|WD|PHRASE)|CREDENTIAL|WEBHOOK|AUTHORIZATION"
            + "|(TOKENS?|CREDS?|(SSH|STORE|KEY)PASS)$|(API|ACCESS|PRIVATE|AUTH|SIGNING|LICENSE|MASTER|APP)KEY");

    /** Names that only look secret: the working folder, public keys, and limits such as MAX_OUTPUT_TOKENS. */
    private static final Pattern HARMLESS = Pattern.compile("PWD|COREPACK_INTEGRITY_KEYS|(.*_)?MAX_(.*_)?TOKENS");

    private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])");

    /** Passwords inside values: a URL's user part, a connection string's field, a PEM key. */
    private static final Pattern SECRET_VALUE = Pattern.compile(
            "://[^/\\s:@]*:[^/\\s]+@|https?://[\\w-]{20,}@|(?i:password|\\bpwd)=[^\\s;&]|PRIVATE KEY-----");

    private final Map<String, String> scrubbed;
    private final DroppedVariables dropped;
    private final List<String> keys;

    /** @param allowedNames variables that reach commands even if they look secret */
    public Secrets(Map<String, String> environment, List<String> allowedNames) {
        Map<String, String> kept = new TreeMap<>(environment);
        kept.entrySet()
                .removeIf(
                        entry -> !allowedNames.contains(entry.getKey()) && isSecret(entry.getKey(), entry.getValue()));
        this.scrubbed = Collections.unmodifiableMap(kept);
        this.dropped = new DroppedVariables(environment.keySet(), kept.keySet());
        // Longest first, so that a key which contains another leaves no remainder.
        this.keys = environment.entrySet().stream()
                .filter(entry -> isProviderKey(entry.getKey()))
                .map(entry -> entry.getValue().strip())
                .filter(value -> value.length() >= SHORTEST_KEY_CHARACTERS)
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    /** The environment less every variable that looks secret and was not allowed, sorted by name. */
    public Map<String, String> scrubbed() {
        return scrubbed;
    }

    public DroppedVariables dropped() {
        return dropped;
    }

    /** Replaces the value of every provider key, allowed or not. */
    public String redact(String text) {
        String safe = text;
        for (String key : keys) {
            safe = safe.replace(key, REDACTED);
        }
        return safe;
    }

    /** In characters. Text that was cut before {@link #redact} may hold part of a key this close to the cut. */
    public int longestKey() {
        return keys.isEmpty() ? 0 : keys.get(0).length();
    }

    private static boolean isProviderKey(String name) {
        return name.endsWith("_API_KEY") || name.equals("ANTHROPIC_AUTH_TOKEN");
    }

    private static boolean isSecret(String name, String value) {
        if (HARMLESS.matcher(name).matches()) {
            return false;
        }
        boolean proxy = name.toUpperCase(Locale.ROOT).endsWith("_PROXY");
        return Arrays.stream(WORD_BREAK.split(name))
                        .map(word -> word.toUpperCase(Locale.ROOT))
                        .anyMatch(word ->
                                WORDS.contains(word) || PARTS.matcher(word).find())
                || (!proxy && SECRET_VALUE.matcher(value).find());
    }
}
