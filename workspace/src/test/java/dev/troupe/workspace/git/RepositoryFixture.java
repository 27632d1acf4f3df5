package dev.troupe.workspace.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A real repository that reads none of the user's settings and keeps its state in a scratch folder. */
public final class RepositoryFixture {
    public final Path checkout;
    public final Repository repository;

    public RepositoryFixture(Path scratch) throws IOException {
        Path home = scratch.toRealPath();
        Map<String, String> environment = Map.of(
                "PATH", System.getenv("PATH"),
                "HOME", home.toString(),
                "GIT_CONFIG_NOSYSTEM", "1");
        checkout = Files.createDirectories(home.resolve("repo"));
        Git.in(checkout, environment).text("init", "-q", "-b", "main");
        repository = Repository.find(checkout, environment);
    }

    public String git(String... arguments) {
        return repository
                .git()
                .configured("user.name=Test", "user.email=test@example.com")
                .text(arguments);
    }

    /** Writes each path with the content after it. A null content deletes the file. */
    public static void write(Path folder, String... pathsAndContents) throws IOException {
        for (int i = 0; i < pathsAndContents.length; i += 2) {
            Path file = folder.resolve(pathsAndContents[i]);
            if (pathsAndContents[i + 1] == null) {
                Files.delete(file);
            } else {
                Files.createDirectories(file.getParent());
                Files.writeString(file, pathsAndContents[i + 1]);
            }
        }
    }

    /** Commits changes, given as for {@link #write}, on top of HEAD. */
    public String commit(String... pathsAndContents) throws IOException {
        write(checkout, pathsAndContents);
        git("add", "-A");
        git("commit", "-q", "--allow-empty", "-m", "Change");
        return git("rev-parse", "HEAD");
    }

    public String commitOn(String parent, String... pathsAndContents) throws IOException {
        git("checkout", "-q", "--detach", parent);
        return commit(pathsAndContents);
    }

    /** A file of a commit or a tree, without its last line end. */
    public String show(String revision, String path) {
        return git("show", revision + ":" + path);
    }
}
