package dev.troupe.agent.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.files.TextFile;
import dev.troupe.agent.git.Repository;
import dev.troupe.agent.git.Revision;
import dev.troupe.config.Documents;
import dev.troupe.config.Folders;
import dev.troupe.config.Node;
import dev.troupe.config.Text;
import dev.troupe.config.UserError;
import dev.troupe.state.Assignment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a repository tells agents: its AGENTS.md files, its skills and its roles. */
public final class Instructions {
    public static final String ROLES = ".troupe/roles/";
    private static final List<String> RULE_FILES = List.of("AGENTS.md", "CLAUDE.md");
    private static final int RULE_CHARACTERS = 24_000;
    private static final int NESTED_CHARACTERS = 12_000;
    private static final int MOST_SKILLS = 40;
    private static final Pattern SKILL = Pattern.compile("\\.(?:agents|claude)/skills/([^/]+)/SKILL\\.md");
    private static final Pattern FRONT_MATTER = Pattern.compile("(?s)\\A---\\s*\\n(.*?)\\n---");

    private final Revision revision;
    private final Map<String, Revision.Item> items = new LinkedHashMap<>();
    /** Each folder below the root that has rules of its own, with the files under it. */
    private final Map<String, List<String>> ruled = new TreeMap<>();

    public Instructions(Revision revision, List<Revision.Item> all) {
        this.revision = revision;
        for (Revision.Item item : all) {
            items.put(item.path(), item);
            int slash = item.path().lastIndexOf('/');
            if (slash > 0 && RULE_FILES.contains(item.path().substring(slash + 1))) {
                ruled.put(item.path().substring(0, slash + 1), new ArrayList<>());
            }
        }
        for (Revision.Item item : ruled.isEmpty() ? List.<Revision.Item>of() : all) {
            foldersOver(item.path())
                    .forEach(folder -> requireNonNull(ruled.get(folder)).add(item.path()));
        }
    }

    private List<String> foldersOver(String path) {
        List<String> folders = new ArrayList<>();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (ruled.containsKey(path.substring(0, slash + 1))) {
                folders.add(path.substring(0, slash + 1));
            }
        }
        return folders;
    }

    /** The rules of a folder ("" or ending in a slash) under a heading, or "". */
    String forFolder(String folder) {
        return rulesOf(folder)
                .map(item -> "\n## " + item.path()
                        + (folder.isEmpty() ? " (the project's rules)" : " (rules for " + folder + ")") + "\n"
                        + clipped(item) + "\n")
                .orElse("");
    }

    /** The nested rules of the folders that a scope reaches into. Past a limit they are only named. */
    public String forScope(Assignment.Bounds bounds) {
        Scope scope = new Scope(bounds, List.of());
        Set<String> folders = new TreeSet<>();
        Stream.concat(bounds.files().stream(), bounds.scope().stream())
                .forEach(path -> folders.addAll(foldersOver(path)));
        if (!bounds.scope().isEmpty()) {
            ruled.forEach((folder, files) -> {
                if (files.stream().anyMatch(scope::allows)) {
                    folders.add(folder);
                }
            });
        }
        StringBuilder text = new StringBuilder();
        List<String> named = new ArrayList<>();
        for (String folder : folders) {
            String rules = text.length() < NESTED_CHARACTERS && named.isEmpty() ? forFolder(folder) : null;
            if (rules != null && text.length() + rules.length() <= NESTED_CHARACTERS) {
                text.append(rules);
            } else {
                rulesOf(folder).ifPresent(item -> named.add(item.path()));
            }
        }
        return named.isEmpty()
                ? text.toString()
                : text + "\nBefore you change files under one of these, read its rules: " + Text.some(named, 30) + "\n";
    }

    private Optional<Revision.Item> rulesOf(String folder) {
        return RULE_FILES.stream()
                .map(name -> items.get(folder + name))
                .filter(Objects::nonNull)
                .flatMap(item -> resolve(item).stream())
                .findFirst();
    }

    /** A link counts only if it names a file of the same commit. */
    private Optional<Revision.Item> resolve(Revision.Item item) {
        if (!item.isLink()) {
            return Optional.of(item).filter(Revision.Item::isFile);
        }
        String target = new String(revision.content(item, 4096), UTF_8).replace("\0", "");
        return Optional.ofNullable(items.get(
                        Path.of(item.path()).resolveSibling(target).normalize().toString()))
                .filter(Revision.Item::isFile);
    }

    private String clipped(Revision.Item item) {
        String text = textOf(revision, item);
        return text.length() <= RULE_CHARACTERS
                ? text
                : Text.clip(text, RULE_CHARACTERS) + "\n[Read " + item.path() + " for the rest.]";
    }

    /** Each skill's name and description. An agent reads the skill itself when it needs it. */
    String skills() {
        Map<String, String> lines = new TreeMap<>();
        for (Revision.Item item : items.values()) {
            Matcher skill = SKILL.matcher(item.path());
            if (item.isFile() && skill.matches() && lines.size() < MOST_SKILLS) {
                String text = textOf(revision, item);
                String name = Text.line(requireNonNullElse(field(text, "name"), skill.group(1)), 80);
                lines.putIfAbsent(
                        name,
                        "- " + name + " (" + item.path() + "): "
                                + Text.line(requireNonNullElse(field(text, "description"), ""), 300) + "\n");
            }
        }
        return lines.isEmpty()
                ? ""
                : "\n## Skills\nWhen one fits your task, read its file first.\n" + String.join("", lines.values());
    }

    private static @Nullable String field(String skill, String key) {
        Matcher front = FRONT_MATTER.matcher(skill);
        if (!front.find()) {
            return null;
        }
        try {
            return Documents.parse(front.group(1).getBytes(UTF_8), "SKILL.md")
                    .get(key)
                    .ifPresent(Node::text);
        } catch (UserError notYaml) {
            // Descriptions often hold an unquoted colon.
            return front.group(1)
                    .lines()
                    .filter(line -> line.startsWith(key + ":"))
                    .map(line -> line.substring(key.length() + 1))
                    .findFirst()
                    .orElse(null);
        }
    }

    /** Each role's instructions, by name. A role file need not be committed yet. */
    public static Map<String, String> roles(Repository repository) {
        Map<String, String> roles = new TreeMap<>();
        Path folder = repository.checkout().resolve(ROLES);
        for (Path file : Files.isDirectory(folder) ? Folders.list(folder) : List.<Path>of()) {
            String name = file.getFileName().toString();
            try {
                if (name.endsWith(".md")
                        && Files.isRegularFile(file)
                        && file.toRealPath().startsWith(repository.checkout().toRealPath())) {
                    try (InputStream in = Files.newInputStream(file)) {
                        roles.put(
                                name.substring(0, name.length() - ".md".length()),
                                Text.clip(decode(in.readNBytes(4 * RULE_CHARACTERS)), RULE_CHARACTERS));
                    }
                }
            } catch (IOException e) {
                throw new UserError("cannot read " + ROLES + name + " (" + e + "). Make it readable, or remove it.", e);
            }
        }
        return roles;
    }

    static String textOf(Revision revision, Revision.Item item) {
        return decode(revision.content(item, 4 * RULE_CHARACTERS));
    }

    private static String decode(byte[] bytes) {
        return requireNonNullElse(TextFile.textOf(bytes), "")
                .replace("\r\n", "\n")
                .strip();
    }
}
