package dev.troupe.agent.context;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.troupe.agent.files.TextFile;
import dev.troupe.state.model.Assignment;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.Revision;
import dev.troupe.workspace.worktree.Scope;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a repository tells agents: its AGENTS.md files, its skills and its roles. */
public final class Instructions {
    public static final String ROLES = ".troupe/roles/";
    private static final int NESTED_CHARACTERS = 12_000;
    private static final int MAX_FILE_BYTES = 4 * RuleFiles.MAX_CHARACTERS;

    private final CommitFiles files;
    private final RuleFiles rules;
    /** Each folder below the root that has rules of its own, with the files under it. */
    private final Map<String, List<String>> ruled = new TreeMap<>();

    public Instructions(Revision revision, List<Revision.Item> all) {
        this.files = new CommitFiles(revision, all);
        this.rules = new RuleFiles(files);
        for (Revision.Item item : all) {
            String folder = RuleFiles.folderRuledBy(item.path());
            if (folder != null && !folder.isEmpty()) {
                ruled.put(folder, new ArrayList<>());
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
        return rules.text(folder);
    }

    /**
     * The nested rules of the folders that a scope reaches into. Past a size limit, the files are named and not
     * shown.
     */
    public String forScope(Assignment.Bounds bounds) {
        Scope scope = new Scope(bounds, List.of());
        Set<String> folders = new TreeSet<>();
        Stream.concat(bounds.files().stream(), bounds.scope().stream())
                .forEach(path -> folders.addAll(foldersOver(path)));
        if (!bounds.scope().isEmpty()) {
            ruled.forEach((folder, paths) -> {
                if (paths.stream().anyMatch(scope::allows)) {
                    folders.add(folder);
                }
            });
        }
        StringBuilder text = new StringBuilder();
        List<String> named = new ArrayList<>();
        for (String folder : folders) {
            String own = text.length() < NESTED_CHARACTERS && named.isEmpty() ? forFolder(folder) : null;
            if (own != null && text.length() + own.length() <= NESTED_CHARACTERS) {
                text.append(own);
            } else {
                rules.of(folder).forEach(item -> named.add(item.path()));
            }
        }
        return named.isEmpty()
                ? text.toString()
                : text + "\nBefore you change files under one of these, read its rules: " + Text.some(named, 30) + "\n";
    }

    String skills() {
        return Skills.describe(files);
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
                                RuleFiles.clipped(
                                        decode(in.readNBytes(MAX_FILE_BYTES)), RuleFiles.MAX_CHARACTERS, ROLES + name));
                    }
                }
            } catch (IOException e) {
                throw new UserError("cannot read " + ROLES + name + " (" + e + "). Make it readable, or remove it.", e);
            }
        }
        return roles;
    }

    static String textOf(Revision revision, Revision.Item item) {
        return decode(revision.content(item, MAX_FILE_BYTES));
    }

    /** Instructions are read as text even if their bytes look binary. */
    private static String decode(byte[] bytes) {
        return requireNonNullElseGet(TextFile.textOf(bytes), () -> new String(bytes, UTF_8).replace("\0", ""))
                .replace("\r\n", "\n")
                .strip();
    }
}
