package dev.troupe.support.glob;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A set of paths, given as git's {@code :(glob)} pathspecs plus {@code {a,b}}.
 *
 * <p>As in git, a pattern also stands for the file or folder of exactly that name, so {@code src} matches
 * {@code src/a.ts} and {@code app/[id].tsx} matches itself. Unlike in git, brackets also match themselves beside
 * other wildcards. A pattern that starts with {@code !} excludes, wherever it is in the list. Only exclusions mean
 * everything else, and an empty list matches nothing.
 */
public final class Globs {
    static final int MAX_PATTERN_CHARACTERS = 4096;
    private static final String SPECIAL = "\\*?[]{},!";
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

    private final Union included = new Union();
    private final Union excluded = new Union();

    private Globs() {}

    /** @throws UserError if a pattern is empty, absolute, has {@code ..}, or has unbalanced or too many braces */
    public static Globs of(List<String> patterns) {
        return of(patterns, false);
    }

    /** Works like {@link #of}, except that a pattern with no slash matches at any depth, as in {@code .gitignore}. */
    public static Globs atAnyDepth(List<String> patterns) {
        return of(patterns, true);
    }

    private static Globs of(List<String> patterns, boolean anyDepth) {
        Globs globs = new Globs();
        for (String pattern : patterns) {
            boolean excludes = pattern.startsWith("!");
            try {
                (excludes ? globs.excluded : globs.included).add(excludes ? pattern.substring(1) : pattern, anyDepth);
            } catch (UserError e) {
                throw new UserError("the glob '" + Text.line(pattern, 80) + "' " + e.getMessage(), e);
            }
        }
        if (!patterns.isEmpty() && patterns.stream().allMatch(pattern -> pattern.startsWith("!"))) {
            globs.included.add(".", false);
        }
        return globs;
    }

    /** @param path relative to the root, with '/' between its parts */
    public boolean matches(String path) {
        return included.matches(path) && !excluded.matches(path);
    }

    /** A pattern that matches this file and no other. */
    static String literal(String path) {
        StringBuilder pattern = new StringBuilder();
        for (int i = 0; i < path.length(); i++) {
            if (SPECIAL.indexOf(path.charAt(i)) >= 0) {
                pattern.append('\\');
            }
            pattern.append(path.charAt(i));
        }
        return pattern.toString();
    }

    /** Drops "." and empty parts. The root becomes "", and a folder keeps its last slash. */
    private static String normalize(String pattern) {
        if (pattern.isEmpty()) {
            throw new UserError("is empty. Write ** for every file.");
        }
        if (pattern.startsWith("/")) {
            throw new UserError("is absolute. Write it from the repository's root, as in src/**.");
        }
        List<String> parts = new ArrayList<>();
        for (String part : pattern.split("/")) {
            if (part.equals("..")) {
                throw new UserError("has '..'. Write it from the repository's root, as in src/**.");
            }
            if (!part.isEmpty() && !part.equals(".")) {
                parts.add(part);
            }
        }
        boolean folder = !parts.isEmpty() && (pattern.endsWith("/") || pattern.endsWith("/."));
        return String.join("/", parts) + (folder ? "/" : "");
    }

    /** A set of patterns. Plain names are looked up by hash, so that thousands of them cost no more than one. */
    private static final class Union {
        private final Set<String> files = new HashSet<>();
        private final Set<String> folders = new HashSet<>();
        private final List<Wildcard> wildcards = new ArrayList<>();
        /** These names are matched against each part of a path. */
        private final Set<String> partNames = new HashSet<>();

        private final List<Wildcard> partWildcards = new ArrayList<>();

        void add(String pattern, boolean anyDepth) {
            if (pattern.length() > MAX_PATTERN_CHARACTERS) {
                throw new UserError("is longer than " + Text.count(MAX_PATTERN_CHARACTERS, "character")
                        + ". Split it into a list.");
            }
            String plain = normalize(pattern);
            String unescaped = ESCAPE.matcher(plain).replaceAll("$1");
            if (!unescaped.equals(plain) && literal(unescaped).equals(plain)) {
                (anyDepth && !pattern.contains("/") ? partNames : files).add(unescaped);
                return;
            }
            addName(plain);
            for (String alternative : Braces.expand(pattern)) {
                String expanded = normalize(alternative);
                addName(expanded);
                boolean anywhere = anyDepth && !alternative.contains("/");
                Wildcard.compile(expanded).ifPresent((anywhere ? partWildcards : wildcards)::add);
                if (anywhere) {
                    partNames.add(expanded);
                }
            }
        }

        private void addName(String name) {
            if (name.endsWith("/")) {
                folders.add(name.substring(0, name.length() - 1));
            } else {
                files.add(name);
                folders.add(name);
            }
        }

        boolean matches(String path) {
            if (files.contains(path) || folders.contains("")) {
                return true;
            }
            for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
                if (folders.contains(path.substring(0, slash))) {
                    return true;
                }
            }
            for (Wildcard wildcard : wildcards) {
                if (wildcard.matches(path)) {
                    return true;
                }
            }
            return !partNames.isEmpty() && Stream.of(path.split("/")).anyMatch(this::matchesPart);
        }

        private boolean matchesPart(String part) {
            return partNames.contains(part) || partWildcards.stream().anyMatch(wildcard -> wildcard.matches(part));
        }
    }
}
