package dev.troupe.state;

import dev.troupe.config.Folders;
import java.nio.file.Path;
import java.util.List;

/** How other processes steer a run: each drops a file here, and the run's driver journals it and takes it away. */
public record Inbox(Path folder) {
    private static final String GRANTED = "approve-";
    private static final String REFUSED = "deny-";

    /** An answer to a request for approval. */
    public record Answer(String approval, boolean granted) {}

    public void post(Answer answer) {
        remove(new Answer(answer.approval(), !answer.granted()));
        Folders.publish(fileOf(answer), "");
    }

    public List<Answer> answers() {
        return Folders.list(folder).stream()
                .map(file -> file.getFileName().toString())
                .filter(name -> name.startsWith(GRANTED) || name.startsWith(REFUSED))
                .map(name -> new Answer(name.substring(name.indexOf('-') + 1), name.startsWith(GRANTED)))
                .toList();
    }

    public void remove(Answer answer) {
        Folders.delete(fileOf(answer));
    }

    private Path fileOf(Answer answer) {
        return folder.resolve((answer.granted() ? GRANTED : REFUSED) + answer.approval());
    }
}
