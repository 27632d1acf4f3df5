package dev.troupe.workspace.git;

import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.text.UserError;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The user's repository, found from any folder in any of its working trees. */
public final class Repository {
    private static final int OLDEST_MINOR_VERSION = 38;
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)");

    private final Map<String, String> environment;
    private final Path checkout;
    private final Path ownDirectory;
    private final Path gitDirectory;
    private final Git git;
    private final ObjectStore objects;
    private final BatchProcess refUpdates;
    private @Nullable Map<String, String> config;

    private Repository(Map<String, String> environment, Path checkout, Path ownDirectory, Path gitDirectory) {
        this.environment = environment;
        this.checkout = checkout;
        this.ownDirectory = ownDirectory;
        this.gitDirectory = gitDirectory;
        this.git = Git.in(checkout, environment).at(ownDirectory, checkout);
        this.objects = new ObjectStore(this);
        this.refUpdates = new BatchProcess(git, "update-ref", "-m", "troupe", "-z", "--stdin");
    }

    /** @throws UserError if git is missing or the folder is in no working tree */
    public static Repository find(Path folder, Map<String, String> environment) {
        if (!Files.isDirectory(folder)) {
            throw new UserError("there is no folder " + folder + ". Check the path after -C.");
        }
        Git.Result<String> found;
        try {
            found = Git.in(folder, environment)
                    .attempt("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir");
        } catch (GitFailure e) {
            throw noGit(e);
        }
        List<String> lines = found.output().lines().toList();
        if (found.exit() == 0 && lines.size() == 3) {
            return new Repository(environment, Path.of(lines.get(0)), Path.of(lines.get(1)), Path.of(lines.get(2)));
        }
        checkGit(folder, environment);
        if (found.errors().contains("not a git repository")) {
            throw new UserError(folder
                    + " is not in a git repository. Go to one, name one with -C DIR, or make one with: git init");
        }
        if (found.errors().contains("work tree")) {
            throw new UserError(
                    folder
                            + " is in a bare git repository or inside .git. Run Troupe in a working tree; git worktree add makes one.");
        }
        throw new UserError("git cannot open the repository at " + folder + ": "
                + found.errors().strip());
    }

    private static UserError noGit(GitFailure cause) {
        return new UserError(
                "cannot run git. Install git 2." + OLDEST_MINOR_VERSION + " or later, and put it on the PATH.", cause);
    }

    /** Returns git's version, if it is new enough. */
    public static String checkGit(Path folder, Map<String, String> environment) {
        String text;
        try {
            text = Git.in(folder, environment).text("version");
        } catch (GitFailure e) {
            throw noGit(e);
        }
        Matcher version = VERSION.matcher(text);
        if (version.find()
                && Integer.parseInt(version.group(1)) < 3
                && Integer.parseInt(version.group(2)) < OLDEST_MINOR_VERSION) {
            throw new UserError(
                    text + " is too old: merging needs git 2." + OLDEST_MINOR_VERSION + " or later. Upgrade git.");
        }
        return text;
    }

    /** The root of the user's working tree. */
    public Path checkout() {
        return checkout;
    }

    /** The git common directory. */
    public Path gitDirectory() {
        return gitDirectory;
    }

    Path index() {
        return ownDirectory.resolve("index");
    }

    public Map<String, String> environment() {
        return environment;
    }

    /** Git in the user's checkout. */
    public Git git() {
        return git;
    }

    /** Git with this repository's objects and settings, for files elsewhere. */
    public Git gitFor(Path workTree, Path index) {
        return ConfiguredPrograms.awayFromTasks(Git.in(workTree, environment), config(), checkout, ownDirectory)
                .at(gitDirectory, workTree)
                .withIndex(index)
                // LFS would download from the address in the tree's .lfsconfig, which a model can write.
                .configured("lfs.url=file:///dev/null")
                .dense();
    }

    /** The object folders that this repository borrows from, as after {@code git clone --shared}. */
    public List<Path> alternates() {
        if (!Files.exists(gitDirectory.resolve("objects/info/alternates"))) {
            return List.of();
        }
        return git.text("count-objects", "-v")
                .lines()
                .filter(line -> line.startsWith("alternate: /"))
                .map(line -> Path.of(line.substring("alternate: ".length())))
                .toList();
    }

    public RunFolders runs() {
        return new RunFolders(gitDirectory);
    }

    public Refs refs() {
        return new Refs(this);
    }

    public ObjectStore objects() {
        return objects;
    }

    BatchProcess refUpdates() {
        return refUpdates;
    }

    /** Ends the git processes that wait for more requests. They would end by themselves within seconds. */
    public void endBatchProcesses() {
        objects.endProcess();
        refUpdates.close();
    }

    public Commits commits() {
        return new Commits(this);
    }

    /** @throws UserError if there is no commit yet */
    public String head() {
        Git.Result<String> head = git.attempt("rev-parse", "--verify", "--quiet", "HEAD^{commit}");
        if (head.exit() != 0) {
            throw new UserError(
                    "this repository has no commit yet, and a run starts from one. Make it with: git add -A && git commit -m Start");
        }
        return head.output().strip();
    }

    /** The settings in force, by their lower-case keys. */
    public synchronized Map<String, String> config() {
        if (config == null) {
            Map<String, String> all = new LinkedHashMap<>();
            for (String setting : git.fields("config", "--list", "-z")) {
                String[] parts = setting.split("\n", 2);
                all.put(parts[0], parts.length == 2 ? parts[1] : "true");
            }
            config = Collections.unmodifiableMap(all);
        }
        return config;
    }

    /** The user's own {@code ignore} or {@code attributes} file, for every repository. It need not exist. */
    public Path usersFile(String name) {
        String home = environment.getOrDefault("HOME", "");
        String standard = environment.getOrDefault("XDG_CONFIG_HOME", home + "/.config") + "/git/" + name;
        String file =
                config().getOrDefault(name.equals("ignore") ? "core.excludesfile" : "core.attributesfile", standard);
        return checkout.resolve(file.startsWith("~/") ? home + file.substring(1) : file);
    }

    public boolean isPartialClone() {
        return config().keySet().stream()
                .anyMatch(key -> key.endsWith(".promisor") || key.equals("extensions.partialclone"));
    }

    /** The user's name and address for commits, or Troupe's where git has none. */
    public Map<String, String> identity() {
        Map<String, String> identity = new LinkedHashMap<>();
        identity.put("user.name", orElse(config().get("user.name"), "Troupe"));
        identity.put(
                "user.email", orElse(config().get("user.email"), orElse(environment.get("EMAIL"), "troupe@localhost")));
        return identity;
    }

    /** Git with the {@link #identity} for commits. */
    Git gitAsAuthor() {
        return git.configured(identity());
    }

    private static String orElse(@Nullable String value, String fallback) {
        return value == null || value.isBlank() ? fallback : value;
    }
}
