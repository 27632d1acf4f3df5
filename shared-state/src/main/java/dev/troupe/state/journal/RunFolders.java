package dev.troupe.state.journal;

import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** A repository's runs, in the folder {@code troupe} of its git common directory. */
public final class RunFolders {
    public static final String LATEST = "latest";
    /** Ids have no vowels, so that they spell no word, and no characters that are easily confused. */
    private static final String LETTERS = "bcdfghjkmnpqrstvwxz";

    private static final String SYMBOLS = LETTERS + "23456789";
    private static final int ID_LENGTH = 8;

    private final Path home;

    public RunFolders(Path gitDirectory) {
        this.home = gitDirectory.resolve("troupe");
    }

    /** The folder that holds all of Troupe's data for this repository. */
    public Path home() {
        keepPrivate();
        return home;
    }

    /**
     * Closes the folder to other users, because journals hold code and command output. An earlier release left it open.
     */
    private void keepPrivate() {
        try {
            Set<PosixFilePermission> mode = Files.getPosixFilePermissions(home);
            if (mode.retainAll(PosixFilePermissions.fromString("rwx------"))) {
                Files.setPosixFilePermissions(home, mode);
            }
        } catch (IOException e) {
            // The folder does not exist yet, or belongs to another user.
        }
    }

    /** Creates a folder with a new id. The run is not listed until {@link RunFolder#announce} is called. */
    public RunFolder create() {
        Random random = new Random();
        StringBuilder id = new StringBuilder().append(LETTERS.charAt(random.nextInt(LETTERS.length())));
        while (id.length() < ID_LENGTH) {
            id.append(SYMBOLS.charAt(random.nextInt(SYMBOLS.length())));
        }
        try {
            Path runs = Folders.createPrivate(home().resolve("runs"));
            return new RunFolder(id.toString(), Files.createDirectory(runs.resolve(id.toString())));
        } catch (FileAlreadyExistsException e) {
            throw new UserError(e.getFile() + " is in the way of a new run. Move it, or try again.", e);
        } catch (IOException e) {
            throw new UserError(
                    "cannot keep a run in " + home + " (" + e
                            + "). Check that you may write there and that the disk has room.",
                    e);
        }
    }

    /** Returns the name of a run's branch. */
    public String branchOf(String run) {
        return new RunFolder(run, home.resolve("runs").resolve(run)).branch();
    }

    /** Gives a new run's branch a name that no branch has. An earlier run whose deleted branch had it loses it. */
    public void nameBranch(RunFolder run, String name) {
        list().stream()
                .filter(other -> other.branch().equals(name))
                .forEach(other -> Folders.delete(other.branchFile()));
        Folders.publish(run.branchFile(), name);
    }

    /** Lists the runs, newest first. */
    public List<RunFolder> list() {
        Map<RunFolder, Instant> times = new HashMap<>();
        for (Path path : Folders.list(home().resolve("runs"))) {
            RunFolder run = new RunFolder(path.getFileName().toString(), path);
            if (Files.isRegularFile(run.created())) {
                times.put(run, createdAt(run));
            }
        }
        return times.keySet().stream()
                .sorted(Comparator.<RunFolder, Instant>comparing(times::get)
                        .reversed()
                        .thenComparing(RunFolder::id))
                .toList();
    }

    /**
     * Returns the folders that are not listed as runs. Each belongs to a run that is starting, or was left by an
     * interrupted start or delete.
     */
    public List<RunFolder> unannounced() {
        return Folders.list(home().resolve("runs")).stream()
                .map(path -> new RunFolder(path.getFileName().toString(), path))
                .filter(run -> run.id().matches("[a-z0-9]+") && !Files.exists(run.created()))
                .toList();
    }

    /** @param name an id, a unique prefix, the run's branch, or {@code latest} */
    public RunFolder find(String name) {
        List<RunFolder> all = list();
        String prefix = all.stream()
                .filter(run -> run.branch().equals(name))
                .map(RunFolder::id)
                .findFirst()
                .orElse(name.startsWith("troupe/") ? name.substring("troupe/".length()) : name);
        List<RunFolder> found = name.equals(LATEST)
                ? all.stream().limit(1).toList()
                : all.stream()
                        .filter(run -> !prefix.isEmpty() && run.id().startsWith(prefix))
                        .toList();
        if (found.size() == 1) {
            return found.get(0);
        }
        if (found.size() > 1) {
            throw new UserError("'" + name + "' could be "
                    + Text.some(found.stream().map(RunFolder::id).toList(), 5) + ". Give more of the id.");
        }
        throw new UserError(
                name.equals(LATEST)
                        ? "this repository has no runs yet. Start one with: troupe run \"GOAL\""
                        : "there is no run '" + Text.line(name, 60)
                                + "' in this repository. List them with: troupe runs");
    }

    private static Instant createdAt(RunFolder run) {
        try {
            return Instant.parse(Files.readString(run.created()).strip());
        } catch (IOException | DateTimeParseException e) {
            return Instant.EPOCH;
        }
    }
}
