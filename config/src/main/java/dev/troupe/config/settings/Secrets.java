package dev.troupe.config.settings;

import dev.troupe.support.text.HeaderSecrets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps secret-looking variables out of the environment of commands, and removes known secrets from any text. At first
 * it knows the providers' keys. It learns the secrets in files when a run uses those files. It is thread-safe.
 */
public final class Secrets {
    /** A shorter value is a placeholder such as "ollama", and replacing it would damage ordinary text. */
    public static final int SHORTEST_KEY_CHARACTERS = 12;

    public static final String REDACTED = "[redacted]";

    /** Marks where a tool has cut a long line. */
    private static final char CUT = '…';

    /** A shorter part of a key gives nothing away, and may well be ordinary text. */
    private static final int MIN_FRAGMENT_CHARACTERS = 8;

    /** These count as whole words only: KEYBOARD, GIT_AUTHOR_NAME and COMPASS_HOME are harmless. */
    private static final Set<String> WORDS =
            Set.of("KEY", "KEYS", "PASS", "PW", "PWD", "AUTH", "PAT", "JWT", "DSN", "COOKIE", "COOKIES", "BEARER");

    /** These also count inside a word, as in PGPASSWORD. TOKEN has to end it: TOKENIZERS is harmless. */
    private static final Pattern PARTS = Pattern.compile("SECRET|PASS(WORD|WD|PHRASE)|CREDENTIAL|WEBHOOK|AUTHORIZATION"
            + "|(TOKENS?|CREDS?|(SSH|STORE|KEY)PASS)$|(API|ACCESS|PRIVATE|AUTH|SIGNING|LICENSE|MASTER|APP)KEY");

    /** Names that only look secret: the working folder, public keys, and limits such as MAX_OUTPUT_TOKENS. */
    private static final Pattern HARMLESS = Pattern.compile("PWD|COREPACK_INTEGRITY_KEYS|(.*_)?MAX_(.*_)?TOKENS");

    private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])");

    /** Finds a secret inside a value: the user part of a URL, a password in a connection string, or a PEM key. */
    private static final Pattern SECRET_VALUE = Pattern.compile(
            "://[^/\\s:@]*:[^/\\s]+@|https?://[\\w-]{20,}@|(?i:password|\\bpwd)=[^\\s;&]|PRIVATE KEY-----");

    private final Set<String> allNames;
    private final List<String> allowedNames;
    private volatile Map<String, String> scrubbed;
    /** The longest comes first, so that a key which contains another key is redacted whole. */
    private volatile List<String> keys = List.of();

    /** @param allowedNames variables that reach commands even if they look secret */
    public Secrets(Map<String, String> environment, List<String> allowedNames) {
        this(environment, allowedNames, List.of());
    }

    /** @param known secrets from the user's config. A variable that holds one is kept from commands, whatever its name. */
    public Secrets(Map<String, String> environment, List<String> allowedNames, List<String> known) {
        this.allNames = Set.copyOf(environment.keySet());
        this.allowedNames = List.copyOf(allowedNames);
        add(known);
        Map<String, String> kept = new TreeMap<>(environment);
        kept.entrySet()
                .removeIf(entry -> !allowedNames.contains(entry.getKey())
                        && (isSecret(entry.getKey(), entry.getValue())
                                || keys.contains(entry.getValue().strip())));
        this.scrubbed = Collections.unmodifiableMap(kept);
        environment.forEach((name, value) -> {
            if (isProviderKey(name)) {
                add(List.of(value));
            } else if (isCustomHeaders(name)) {
                add(HeaderSecrets.inLines(value));
            } else if (isProxy(name)) {
                add(SecretValues.inUrls(value));
            }
        });
    }

    /** Takes these values as secrets too, if they are long enough. */
    public synchronized void add(Collection<String> values) {
        Stream<String> added = values.stream()
                .map(String::strip)
                .filter(value -> value.length() >= SHORTEST_KEY_CHARACTERS)
                // Keep each value both as it is and as it would be escaped in JSON or in a string literal.
                .flatMap(value -> Stream.of(value, value.replace("\\", "\\\\").replace("\"", "\\\"")));
        keys = Stream.concat(keys.stream(), added)
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    /** Takes a key as a secret, and from now on keeps every variable that contains it from commands, unless it is allowed. */
    public synchronized void withhold(String key) {
        if (key.length() < SHORTEST_KEY_CHARACTERS) {
            return;
        }
        add(List.of(key));
        Map<String, String> kept = new TreeMap<>(scrubbed);
        kept.entrySet().removeIf(entry -> entry.getValue().contains(key) && !allowedNames.contains(entry.getKey()));
        scrubbed = Collections.unmodifiableMap(kept);
    }

    /** Returns the environment, sorted by name, without the variables that look secret and were not allowed. */
    public Map<String, String> scrubbed() {
        return scrubbed;
    }

    public DroppedVariables dropped() {
        return new DroppedVariables(allNames, scrubbed.keySet());
    }

    /** Every secret that is known so far. */
    public List<String> values() {
        return keys;
    }

    public boolean occurIn(String text) {
        return keys.stream().anyMatch(text::contains);
    }

    /**
     * Replaces every secret, even that of an allowed variable. It also replaces the part of a secret that remains where
     * a long line was cut.
     */
    public String redact(String text) {
        String safe = text;
        for (String key : keys) {
            safe = safe.replace(key, REDACTED);
        }
        for (String key : keys) {
            safe = redactFragments(safe, key);
        }
        return safe;
    }

    private static String redactFragments(String text, String key) {
        StringBuilder safe = new StringBuilder();
        int copied = 0;
        for (int cut = text.indexOf(CUT); cut >= 0; cut = text.indexOf(CUT, Math.max(copied, cut + 1))) {
            for (int length = Math.min(key.length(), cut - copied); length >= MIN_FRAGMENT_CHARACTERS; length--) {
                if (text.regionMatches(cut - length, key, 0, length)) {
                    safe.append(text, copied, cut - length).append(REDACTED);
                    copied = cut;
                    break;
                }
            }
            for (int length = key.length(); length >= MIN_FRAGMENT_CHARACTERS; length--) {
                if (text.regionMatches(cut + 1, key, key.length() - length, length)) {
                    safe.append(text, copied, cut + 1).append(REDACTED);
                    copied = cut + 1 + length;
                    break;
                }
            }
        }
        return copied == 0 ? text : safe.append(text, copied, text.length()).toString();
    }

    /**
     * Returns the length of the longest secret. Text that was cut before {@link #redact} may hold part of a secret
     * within this many characters of the cut.
     */
    public int longestKey() {
        return keys.isEmpty() ? 0 : keys.get(0).length();
    }

    private static boolean isProviderKey(String name) {
        return name.endsWith("_API_KEY") || name.equals("ANTHROPIC_AUTH_TOKEN");
    }

    private static boolean isSecret(String name, String value) {
        return isSecretName(name)
                || isCustomHeaders(name)
                || (!HARMLESS.matcher(name).matches()
                        && !isProxy(name)
                        && SECRET_VALUE.matcher(value).find());
    }

    private static boolean isCustomHeaders(String name) {
        return name.endsWith("_CUSTOM_HEADERS");
    }

    private static boolean isProxy(String name) {
        return name.toUpperCase(Locale.ROOT).endsWith("_PROXY");
    }

    static boolean isSecretName(String name) {
        return !HARMLESS.matcher(name).matches()
                && wordsOf(name).stream()
                        .anyMatch(word ->
                                WORDS.contains(word) || PARTS.matcher(word).find());
    }

    /** Splits a name into its words, in upper case. */
    static List<String> wordsOf(String name) {
        return Arrays.stream(WORD_BREAK.split(name))
                .filter(word -> !word.isEmpty())
                .map(word -> word.toUpperCase(Locale.ROOT))
                .toList();
    }
}
