package dev.troupe.state.journal;

import static java.util.Objects.requireNonNull;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;

/** The files of one run. */
public record RunFolder(String id, Path path) {
    public Path journal() {
        return path.resolve("journal");
    }

    /** The folder that keeps the whole output of commands whose output was clipped. */
    public Path output() {
        return path.resolve("output");
    }

    /** The folder of {@link CommandLogs}. */
    public Path logs() {
        return path.resolve("logs");
    }

    /** The log of every process that has driven the run. */
    public Path log() {
        return path.resolve("troupe.log");
    }

    /** Returns the name of the run's branch, which need not exist. */
    public String branch() {
        try {
            return Files.readString(branchFile()).strip();
        } catch (NoSuchFileException unnamed) {
            return "troupe/" + id;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Holds the name that the user gave to the branch. It is not in the journal, so a fork does not inherit it. */
    Path branchFile() {
        return path.resolve("branch");
    }

    public Inbox inbox() {
        return new Inbox(path.resolve("inbox"));
    }

    public boolean isLive() {
        return Journal.isHeld(journal());
    }

    public JournalReader reader() {
        return JournalReader.open(journal());
    }

    /** Makes the run visible. Call it once its first event is in the journal. */
    public void announce() {
        Folders.publish(created(), Instant.now().toString());
        Folders.sync(requireNonNull(path.getParent()));
    }

    /** Deletes the run. It hides the run first, so that an interrupted delete leaves no partial run in the list. */
    public void delete() {
        Folders.delete(created());
        Folders.delete(path);
    }

    Path created() {
        return path.resolve("created");
    }
}
