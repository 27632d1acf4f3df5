package dev.troupe.state.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InboxTest {
    @TempDir
    Path folder;

    @Test
    void messagesStayInOrderUntilTheyAreRemoved() {
        Inbox inbox = new Inbox(folder.resolve("inbox"));
        assertThat(inbox.messages()).isEmpty();
        inbox.post(Inbox.Action.TELL, "api/1", "Line one\nline two");
        inbox.post(Inbox.Action.CANCEL, null, "");

        assertThat(inbox.messages()).extracting(Inbox.Message::target).containsExactly("api/1", null);
        Inbox.Message first = inbox.messages().get(0);
        assertThat(first.text()).isEqualTo("Line one\nline two");
        inbox.remove(first);
        inbox.remove(first);
        assertThat(inbox.messages()).extracting(Inbox.Message::action).containsExactly(Inbox.Action.CANCEL);
    }

    @Test
    void aHalfWrittenOrForeignFileIsNotRead() throws IOException {
        Files.writeString(folder.resolve(".1.json.123"), "{");
        Files.writeString(folder.resolve("notes.json"), "not json");
        assertThat(new Inbox(folder).messages()).isEmpty();
    }
}
