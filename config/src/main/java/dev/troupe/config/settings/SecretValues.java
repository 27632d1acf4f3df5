package dev.troupe.config.settings;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the secrets in a settings file. The same patterns serve dotenv, properties, INI, TOML, YAML, JSON and XML,
 * because they only have to find a value beside a secret-looking name.
 */
public final class SecretValues {
    private static final int MAX_VALUE_CHARACTERS = 8192;
    private static final String NAME = "(?<![\\w.-])([\\w.-]{1,200}+)";

    /** The ways to assign a value to a name. Each pattern's match ends where the value starts. */
    private static final List<Pattern> ASSIGNMENTS = List.of(
            Pattern.compile(NAME + "[\"']?[ \\t]*+(?:=>|[:?]?=|:)[ \\t]*+"),
            Pattern.compile(NAME + ": ?[\\w.\\[\\], |]{1,40}+=[ \\t]*+(?=[\"'(\\[])"),
            Pattern.compile("(?:key|name)=\"([^\"]{1,200}+)\"\\s++value="),
            Pattern.compile("[\"']([^\"'\\s]{1,200}+)[\"'],? (?=[\"'])"),
            Pattern.compile("(?m)(?:^|\\blogin \\S++)[ \\t]*+(password) (?=\\S++$)"));

    private static final List<Pattern> ELEMENTS = List.of(
            Pattern.compile("<([\\w.-]++)>\\s*+(?:<!\\[CDATA\\[(.*?)]]>|([^<]++)</)"),
            Pattern.compile("<name>([^<]++)</name>\\s*+<value>\\s*+(?:<!\\[CDATA\\[(.*?)]]>|([^<]++)</)"));

    /** The value of an Authorization header, whatever it is called. */
    private static final Pattern CREDENTIALS =
            Pattern.compile("\\b(?:Bearer|Basic) (?=[\\w.~+/-]*[\\d=])([\\w.~+/-]++=*+)");

    /** The languages in which projects keep local settings. */
    private static final Pattern CODE =
            Pattern.compile("(?i).*\\.(py|rb|php|[cm]?[jt]s|exs?|lua|pl|groovy|gradle|kts)");

    /** The next string of a list, a tuple or an expression in brackets. */
    private static final Pattern LITERAL =
            Pattern.compile("\\G(?:[\\s,\\[(]|#.*+)*+[bru]?(\"{3}|'{3}|[\"'`])(.*?)(?<!\\\\)\\1");

    private static final Pattern QUOTE = Pattern.compile("[bru]?[\"'`]");
    private static final Pattern IN_URL = Pattern.compile("://(?:[^/\\s:@]*+:([^/\\s]{1,2000})|([\\w-]{20,}+))@");
    private static final Pattern PRIVATE_KEY =
            Pattern.compile("-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([\\w\\s+/=\\\\:,]*+)");
    private static final Pattern BASE64_LINE = Pattern.compile("[A-Za-z0-9+/=]{16,}");

    /** What follows an unquoted value: a comment, the next field, or the end of a statement. */
    private static final Pattern VALUE_END = Pattern.compile("\\s#|[\\s;&][\\w ]{1,40}=|[,;\"'}]++\\s*+$");

    private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic|token) ");

    /** Values that are not secrets: a reference to a variable, a path, or the start of an object or a list. */
    private static final Pattern NO_VALUE =
            Pattern.compile("\\$[{(].*|\\$[A-Z_0-9]+|%\\w+%|(~|\\.\\.?)/.*|[{\\[]\\s*[\"'{].*|.*PRIVATE KEY-----.*");

    /** Names that only describe a secret, such as its path or type, or that name a key which is not a secret. */
    private static final Pattern NO_SECRET = Pattern.compile(
            ".* (PATH|FILE|DIR|HOST|DOMAIN|NAME|PREFIX|HEADER|TYPE|PROVIDER|METHOD|ALGORITHM|HELPER|SCOPES?|AUDIENCE"
                    + "|HASHERS?|ENCODERS?|BACKENDS?|CLASS(ES)?|STRATEGY|POLICY|VALIDATORS?|DRIVER|MODEL?|ISSUER|FORMAT|FIELD"
                    + "|TEMPLATE|HANDLER|SERIALIZER|ENGINE|SCHEMES?|TABLE)"
                    + "|(.* )?(PUBLIC|PUBLISHABLE|SORT|PRIMARY|FOREIGN|PARTITION|CACHE|ROUTING|PROJECT) KEYS?");

    private static final Pattern ADDRESS = Pattern.compile("https?://[^?]*");

    private SecretValues() {}

    /** @param fileName says whether a file that is one bare word, such as master.key, holds a secret */
    public static Set<String> in(String fileName, String text) {
        Set<String> found = inUrls(text);
        boolean code = isCode(fileName);
        if (!code) {
            StructuredSettings.read(fileName, text, (name, value) -> take(found, name, value));
        }
        CREDENTIALS.matcher(text).results().forEach(header -> found.add(header.group(1)));
        for (Pattern assignment : ASSIGNMENTS) {
            for (Matcher match = assignment.matcher(text); match.find(); ) {
                String name = match.group(1);
                if (Secrets.isSecretName(name)) {
                    List<String> literals = literalsAt(text, match.end());
                    (code || !literals.isEmpty() ? literals : valuesAt(text, match.end()))
                            .stream()
                                    .filter(value -> !code || isSecretInCode(name, value))
                                    .forEach(value -> take(found, name, value));
                }
            }
        }
        for (Pattern element : ELEMENTS) {
            for (Matcher match = element.matcher(text); match.find(); ) {
                String value = match.group(2) == null ? match.group(3) : match.group(2);
                take(found, match.group(1), value);
                take(
                        found,
                        match.group(1),
                        value.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"));
            }
        }
        // Each line of a private key is a secret of its own, because the read tool numbers lines and JSON escapes line
        // ends.
        PRIVATE_KEY
                .matcher(text)
                .results()
                .flatMap(key ->
                        BASE64_LINE.matcher(key.group(1).replace("\\n", "\n")).results())
                .forEach(line -> found.add(line.group()));
        if (Secrets.isSecretName(fileName) && text.strip().matches("[^\\s=]++=*+")) {
            found.add(text.strip());
        }
        found.removeIf(value -> value.length() < Secrets.SHORTEST_KEY_CHARACTERS);
        return found;
    }

    /** The passwords and tokens in the user part of URLs. */
    static Set<String> inUrls(String text) {
        return IN_URL.matcher(text)
                .results()
                .map(url -> url.group(1) == null ? url.group(2) : url.group(1))
                .filter(value -> !NO_VALUE.matcher(value).matches())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Formats differ on where an unquoted value ends, so this may return two candidates. */
    private static List<String> valuesAt(String text, int start) {
        String line = text.substring(start, Math.min(text.length(), start + MAX_VALUE_CHARACTERS))
                .lines()
                .findFirst()
                .orElse("")
                .strip();
        if (line.startsWith("\"") || line.startsWith("'")) {
            int end = 1;
            while (end < line.length() && line.charAt(end) != line.charAt(0)) {
                end += line.charAt(end) == '\\' ? 2 : 1;
            }
            String value = line.substring(1, Math.min(end, line.length()));
            return List.of(value, value.replaceAll("\\\\([\\\\\"/])", "$1"));
        }
        String word = line.split("\\s", 2)[0];
        Matcher end = VALUE_END.matcher(line);
        String value = end.find() ? line.substring(0, end.start()) : line;
        if (value.contains(" ") && isComment(text, start)) {
            return List.of();
        }
        return value.length() < word.length() ? List.of(value, word) : List.of(value);
    }

    /** Whether a file is source code, in which only a string literal can be a secret. */
    public static boolean isCode(String fileName) {
        return CODE.matcher(fileName).matches();
    }

    /** The strings of a quoted value, or of a list of them, which may go on over several lines. */
    private static List<String> literalsAt(String text, int start) {
        String rest = text.substring(start, Math.min(text.length(), start + MAX_VALUE_CHARACTERS));
        boolean list = rest.startsWith("[") || rest.startsWith("(");
        if (!list && !QUOTE.matcher(rest).lookingAt()) {
            return List.of();
        }
        return LITERAL.matcher(rest)
                .results()
                .limit(list ? Long.MAX_VALUE : 1)
                .map(literal -> literal.group(2))
                .flatMap(value -> Stream.of(value, value.replaceAll("\\\\([\\\\\"/])", "$1")))
                .toList();
    }

    /** Code is full of names such as "token" and "key" whose strings are identifiers or sentences. */
    private static boolean isSecretInCode(String name, String value) {
        boolean plainName = name.equals(name.toUpperCase(Locale.ROOT)) || name.matches("(?i).*(secret|password)");
        return !SCHEME.matcher(value).replaceFirst("").contains(" ") && (plainName || value.matches(".*\\d.*"));
    }

    private static boolean isComment(String text, int index) {
        return text.startsWith("#", text.lastIndexOf('\n', index - 1) + 1);
    }

    private static void take(Set<String> found, String name, String given) {
        String value = SCHEME.matcher(given.strip()).replaceFirst("");
        String words = String.join(" ", Secrets.wordsOf(name));
        boolean plainAddress = ADDRESS.matcher(value).matches() && !words.matches(".*(WEBHOOK|DSN).*");
        // In data files, a field called "key" usually holds an identifier and not a secret.
        boolean identifier = words.equals("KEY") && value.matches("[A-Za-z_.]+");
        if (Secrets.isSecretName(name)
                && !NO_SECRET.matcher(words).matches()
                && !NO_VALUE.matcher(value).matches()
                && !plainAddress
                && !identifier
                && !value.contains("\n")) {
            found.add(value);
            // A program may split a list of keys, and print one of them.
            Stream.of(value.split(words.endsWith("S") ? "[,;|\\s]+" : ",\\s*"))
                    .filter(item -> !NO_VALUE.matcher(item).matches())
                    .forEach(found::add);
        }
    }
}
