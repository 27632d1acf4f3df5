package dev.troupe.state.journal;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A folder through which other processes steer a run. Each of them writes a message as a file. The process that holds
 * the journal records the message and deletes the file.
 */
public record Inbox(Path folder) {
    public enum Action {
        APPROVE,
        DENY,
        TELL,
        CANCEL
    }

    /**
     * @param id unique, and sorts in the order of sending. The journal keeps it, so that no message is applied twice.
     * @param target an approval, an agent or a task; null to cancel the whole run
     */
    public record Message(
            String id, Action action, @Nullable String target, String text) {}

    public void post(Action action, @Nullable String target, String text) {
        Instant now = Instant.now();
        String id = String.format(
                Locale.ROOT,
                "%012d%09d-%08x",
                now.getEpochSecond(),
                now.getNano(),
                ThreadLocalRandom.current().nextInt());
        Folders.publish(
                folder.resolve(id + ".json"),
                Json.MAPPER.valueToTree(new Message(id, action, target, text)).toString());
    }

    /** Returns the waiting messages, oldest first. */
    public List<Message> messages() {
        List<Message> messages = new ArrayList<>();
        for (Path file : Folders.list(folder)) {
            try {
                if (file.toString().endsWith(".json")) {
                    Message message = Json.MAPPER.readValue(Files.readAllBytes(file), Message.class);
                    if (message != null && message.action() != null && file.endsWith(message.id() + ".json")) {
                        messages.add(message);
                    }
                }
            } catch (IOException e) {
                // The file was deleted meanwhile, or is not a message.
            }
        }
        return messages;
    }

    public void remove(Message message) {
        Folders.delete(folder.resolve(message.id() + ".json"));
    }
}
