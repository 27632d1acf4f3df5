package dev.troupe.state;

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
    void anAnswerStaysUntilItIsRemoved() {
        Inbox inbox = new Inbox(folder.resolve("inbox"));
        Inbox.Answer answer = new Inbox.Answer("a-1", true);
        assertThat(inbox.answers()).isEmpty();
        inbox.post(answer);
        inbox.post(answer);
        assertThat(inbox.answers()).containsExactly(answer);
        inbox.remove(answer);
        inbox.remove(answer);
        assertThat(inbox.answers()).isEmpty();
    }

    @Test
    void aLaterAnswerReplacesAnEarlierOne() {
        Inbox inbox = new Inbox(folder);
        inbox.post(new Inbox.Answer("a1", true));
        inbox.post(new Inbox.Answer("a1", false));
        assertThat(inbox.answers()).containsExactly(new Inbox.Answer("a1", false));
    }

    @Test
    void aHalfWrittenAnswerIsNotRead() throws IOException {
        Files.writeString(folder.resolve(".approve-a1.123"), "");
        assertThat(new Inbox(folder).answers()).isEmpty();
    }
}
