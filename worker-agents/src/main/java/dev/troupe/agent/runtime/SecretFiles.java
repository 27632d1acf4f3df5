package dev.troupe.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.files.TextFile;
import dev.troupe.config.settings.SecretValues;
import dev.troupe.config.settings.Secrets;
import dev.troupe.support.io.Folders;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.BuildSettings;
import dev.troupe.workspace.worktree.CheckoutCopier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Adds to a run's secrets those in the files that its commands can read: build settings, and what {@code copy} names. */
public final class SecretFiles {
    /** Anything larger is data. */
    private static final long MAX_FILE_BYTES = 1 << 20;

    /** In a copied folder, only settings and the kinds of code that hold settings are read. */
    private static final Pattern SETTINGS = Pattern.compile(
            "(?i)\\.?[^.]*|\\.env.*|.*(secret|credential|password|token).*\\.txt|.*\\.(env|vars|tfvars|properties|ini|cfg|cnf|conf|config|toml|ya?ml|json|xml|pem|key|local)");

    /** Other people's packages and build output: large, and full of made-up passwords. */
    private static final Set<String> PACKAGES = Set.of(
            "node_modules",
            "site-packages",
            "vendor",
            "Pods",
            "target",
            "build",
            "dist",
            ".git",
            ".cache",
            ".next",
            ".yarn");

    private final Repository repository;
    private final Secrets secrets;
    private final Map<String, List<Path>> filesByCopy = new HashMap<>();
    private final Map<Path, Long> readAt = new HashMap<>();

    /** Reads the build settings at once. */
    public SecretFiles(Repository repository, Secrets secrets) {
        this.repository = repository;
        this.secrets = secrets;
        BuildSettings.files(repository.environment(), repository.checkout())
                .forEach(file -> secrets.add(newValuesIn(file)));
    }

    /** Call it before anything can show these copies. A file is read again only after the user has changed it. */
    public Secrets including(List<String> copy) {
        return including(copy, "HEAD");
    }

    /** A value that the files of {@code commit} hold too is no secret: it is a placeholder, as in .env.example. */
    public synchronized Secrets including(List<String> copy, String commit) {
        Set<String> values = new HashSet<>();
        for (String path : copy) {
            filesByCopy.computeIfAbsent(path, this::filesOf).forEach(file -> values.addAll(newValuesIn(file)));
        }
        if (!values.isEmpty()) {
            if (repository.commits().exist(List.of(commit))) {
                new SecretScanner(repository, secrets).held(commit, values).forEach(values::remove);
            }
            secrets.add(values);
        }
        return secrets;
    }

    /** The secrets that these copies hold under any name, such as a provider's key. */
    public synchronized List<String> heldBy(List<String> copy) {
        List<String> known = including(copy).values();
        return copy.stream()
                .flatMap(path -> filesByCopy.computeIfAbsent(path, this::filesOf).stream())
                .map(SecretFiles::textOf)
                .flatMap(text -> known.stream().filter(text::contains))
                .distinct()
                .toList();
    }

    private List<Path> filesOf(String copy) {
        Path named = repository.checkout().resolve(copy);
        if (!Files.isDirectory(named)) {
            return List.of(named);
        }
        List<Path> files = new ArrayList<>();
        for (String part : CheckoutCopier.untrackedParts(repository, repository.git(), copy)) {
            collect(repository.checkout().resolve(part), files);
        }
        return files;
    }

    private static void collect(Path path, List<Path> files) {
        String name = String.valueOf(path.getFileName());
        if (!Files.isDirectory(path)) {
            if (SETTINGS.matcher(name).matches() || SecretValues.isCode(name)) {
                files.add(path);
            }
        } else if (!PACKAGES.contains(name) && Files.isReadable(path) && !Files.exists(path.resolve("pyvenv.cfg"))) {
            Folders.list(path).stream()
                    .filter(entry -> !Files.isSymbolicLink(entry) || Files.isRegularFile(entry))
                    .forEach(entry -> collect(entry, files));
        }
    }

    /** The secrets in a file, unless it is as it was when it was last read. */
    private Set<String> newValuesIn(Path file) {
        Long modified = file.toFile().lastModified();
        if (modified.equals(readAt.put(file, modified))) {
            return Set.of();
        }
        byte[] bytes = bytesOf(file);
        Set<String> values = new HashSet<>(
                SecretValues.in(String.valueOf(file.getFileName()), requireNonNullElse(TextFile.textOf(bytes), "")));
        if (new String(bytes, UTF_8).contains("\0")) {
            // A command that prints a UTF-16 file shows the sign for NUL between the characters.
            List.copyOf(values).forEach(value -> values.add(String.join("␀", value.split(""))));
        }
        return values;
    }

    private static String textOf(Path file) {
        return requireNonNullElse(TextFile.textOf(bytesOf(file)), "");
    }

    private static byte[] bytesOf(Path file) {
        try {
            return Files.isRegularFile(file) && Files.size(file) <= MAX_FILE_BYTES
                    ? Files.readAllBytes(file)
                    : new byte[0];
        } catch (IOException e) {
            // What Troupe cannot read, no command of its can.
            return new byte[0];
        }
    }
}
