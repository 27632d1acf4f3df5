package dev.troupe.support.glob;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Suggests the glob that someone probably meant. Each method takes a valid pattern with no leading {@code !}. */
public final class GlobAdvice {
    private static final int MAX_RESPELLINGS = 3;
    private static final int MAX_ALTERNATIVES = 32;
    private static final int MAX_PARTS = 12;
    private static final Pattern ESCAPE = Pattern.compile("\\\\.");
    private static final Pattern STARS_IN_NAME = Pattern.compile("[^/*]\\*\\*|\\*\\*[^/*]");
    private static final Pattern NAME_WITH_STARS = Pattern.compile("(?<![^/])[^/]*\\*\\*[^/]*");

    private GlobAdvice() {}

    /** Inside a name, {@code **} does not mean "any folders". For such a pattern, this returns one in which it does. */
    public static Optional<String> forStarsInName(String pattern) {
        boolean misplaced = pattern.contains("**")
                && Braces.expand(pattern).stream()
                        .anyMatch(alternative -> STARS_IN_NAME
                                .matcher(ESCAPE.matcher(alternative).replaceAll("x"))
                                .find());
        return misplaced
                ? Optional.of(NAME_WITH_STARS
                        .matcher(pattern)
                        .replaceAll(name -> Matcher.quoteReplacement(withStarsApart(name.group()))))
                : Optional.empty();
    }

    private static String withStarsApart(String name) {
        String single = name.replaceAll("\\*+", "*");
        if (single.equals("*")) {
            return name;
        }
        if (name.startsWith("**")) {
            return "**/" + single;
        }
        return name.endsWith("**") ? single + "/**" : single;
    }

    /**
     * Returns a pattern that also matches files of the same name in deeper folders. It returns empty if the pattern
     * names one path, or already matches at any depth.
     */
    public static Optional<String> wider(String pattern) {
        int slash = pattern.lastIndexOf('/');
        String folder = pattern.substring(0, slash + 1);
        String name = pattern.substring(slash + 1);
        boolean onePath = slash >= 0 && !name.contains("*") && !name.contains("?");
        return onePath || name.contains("**") || folder.endsWith("**/")
                ? Optional.empty()
                : Optional.of(folder + "**/" + name);
    }

    /** Returns the pattern extended to any depth, if that matches one of the files. */
    public static Optional<String> deeper(String pattern, Collection<String> files) {
        String anywhere = "**/" + pattern.replaceFirst("^\\./", "");
        return firstMatching(
                Stream.concat(wider(pattern).stream(), Stream.of(anywhere, inside(pattern), inside(anywhere))), files);
    }

    /** For a pattern that matches none of the files, returns the most similar pattern that matches some. */
    public static Optional<String> nearest(String pattern, Collection<String> files) {
        Stream<String> reshaped = Stream.of(pattern.replace('\\', '/'), pattern.replaceFirst("(/\\*+)+$", ""));
        return deeper(pattern, files)
                .or(() -> firstMatching(reshaped, files))
                .or(() -> firstMatching(
                        respellings(pattern, files).stream()
                                .flatMap(other -> Stream.of(other, "**/" + other, inside("**/" + other))),
                        files));
    }

    /** An alternative of a glob that matches no file, and a close spelling of it that matches more than the glob does. */
    public record Misspelling(String written, String meant) {}

    /**
     * Finds a slip such as {@code {tests,lib}/**} where the folder is {@code test}. An alternative that is merely absent
     * is no slip, and neither is one that differs in an extension or a number, as in {@code *.{js,jsx}}.
     */
    public static Optional<Misspelling> misspelling(String pattern, Collection<String> files, boolean anyDepth) {
        Function<String, Globs> globs = glob -> anyDepth ? Globs.atAnyDepth(List.of(glob)) : Globs.of(List.of(glob));
        Globs whole = globs.apply(pattern);
        List<String> missed =
                files.stream().filter(file -> !whole.matches(file)).toList();
        return Braces.expand(pattern).stream()
                .limit(MAX_ALTERNATIVES)
                .filter(written -> !written.contains("{") && !written.isEmpty())
                .filter(written -> files.stream().noneMatch(globs.apply(written)::matches))
                .flatMap(written -> firstMatching(
                        respellings(written, missed).stream()
                                .filter(meant -> isSlip(written, meant))
                                .flatMap(meant ->
                                        Stream.of(meant, anyDepth && !meant.contains("/") ? "**/" + meant : meant)),
                        missed)
                        .map(meant -> new Misspelling(written, meant))
                        .stream())
                .findFirst();
    }

    /** Whether the one part in which two patterns differ is a typing error apart. */
    private static boolean isSlip(String written, String meant) {
        String[] typed = written.split("/", -1);
        String[] real = meant.split("/", -1);
        int part = Arrays.mismatch(typed, real);
        String one = typed[part].replaceFirst("(?<=.)\\.[^.]*$", "");
        String other = real[part].replaceFirst("(?<=.)\\.[^.]*$", "");
        return !one.replaceAll("\\d", "").equals(other.replaceAll("\\d", ""))
                && (one.equalsIgnoreCase(other)
                        || (Math.max(one.length(), other.length()) >= 4 && isTypo(one, other))
                        || (one.length() >= 8 && Text.distance(one, other) <= 2));
    }

    /** One letter is wrong, missing or extra, or two have changed places. */
    private static boolean isTypo(String one, String other) {
        int distance = Text.distance(one, other);
        return distance <= 1
                || (distance == 2
                        && Arrays.equals(
                                one.chars().sorted().toArray(),
                                other.chars().sorted().toArray()));
    }

    private static String inside(String pattern) {
        return pattern.replaceFirst("/$", "") + "/**";
    }

    /**
     * Returns variants of the pattern, the most similar first. In each, one part is replaced by a similar name or
     * extension that the files have.
     */
    private static List<String> respellings(String pattern, Collection<String> files) {
        Set<String> names = new TreeSet<>();
        for (String file : files) {
            names.addAll(Arrays.asList(file.split("/")));
            int dot = file.lastIndexOf('.');
            if (dot > file.lastIndexOf('/') + 1) {
                names.add("*" + file.substring(dot));
            }
        }
        List<String> parts = Arrays.asList(pattern.split("/", -1));
        List<Map.Entry<String, Integer>> distances = new ArrayList<>();
        for (int i = 0; i < Math.min(parts.size(), MAX_PARTS); i++) {
            for (Map.Entry<String, Integer> name : similar(parts.get(i), names)) {
                List<String> respelled = new ArrayList<>(parts);
                respelled.set(i, name.getKey());
                distances.add(Map.entry(String.join("/", respelled), name.getValue()));
            }
        }
        return distances.stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static List<Map.Entry<String, Integer>> similar(String part, Set<String> names) {
        String typed = part.toLowerCase(Locale.ROOT);
        int maxDistance = Math.min(typed.replace("*", "").length(), Math.max(4, typed.length() / 2));
        return names.stream()
                .filter(name -> !name.equals(part) && Math.abs(name.length() - part.length()) <= maxDistance)
                // Extensions are short, so any two are a few letters apart.
                .filter(name -> !(typed.startsWith("*.") && name.startsWith("*."))
                        || isTypo(typed, name.toLowerCase(Locale.ROOT)))
                .map(name -> Map.entry(name, Text.distance(typed, name.toLowerCase(Locale.ROOT))))
                .filter(name -> name.getValue() <= maxDistance
                        && name.getValue() < name.getKey().length())
                .sorted(Map.Entry.comparingByValue())
                .limit(MAX_RESPELLINGS)
                .toList();
    }

    private static Optional<String> firstMatching(Stream<String> candidates, Collection<String> files) {
        return candidates
                .filter(candidate -> {
                    try {
                        return files.stream().anyMatch(Globs.of(List.of(candidate))::matches);
                    } catch (UserError noGlob) {
                        // A file's name may hold a lone brace.
                        return false;
                    }
                })
                .findFirst();
    }
}
