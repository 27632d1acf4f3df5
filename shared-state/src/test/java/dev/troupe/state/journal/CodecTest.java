package dev.troupe.state.journal;

import static dev.troupe.state.journal.Journals.note;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.EventKinds;
import dev.troupe.state.event.Samples;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodecTest {
    private static final String LONG = "y".repeat(Codec.BLOB_CHARACTERS);

    @TempDir
    Path folder;

    @Test
    void everyKindSurvivesWithAllOfItsFields() {
        assertRoundTrip(everyKind("short", false));
    }

    @Test
    void everyKindSurvivesWithLongTexts() {
        assertRoundTrip(everyKind(LONG, false));
    }

    @Test
    void everyKindSurvivesWithoutItsOptionalFields() {
        assertRoundTrip(everyKind("short", true));
    }

    @Test
    void noTwoKindsShareAName() {
        assertThat(EventKinds.all())
                .hasSize(Stream.of(Event.class.getPermittedSubclasses())
                        .mapToInt(family -> family.getPermittedSubclasses().length)
                        .sum());
    }

    @Test
    void oddTextSurvivesWhetherShortOrLong() {
        assertRoundTrip(Stream.of(
                        "",
                        "\0",
                        "\ud83d",
                        "\ude00\ud83d",
                        "\ud83d\ud83d\ude00",
                        "🎭é\u2028\r\n\"\\",
                        "\uffff",
                        "\\uD83D\\\ud83d$0")
                .flatMap(odd -> Stream.of(odd, LONG + odd, odd + LONG))
                .map(text -> new EventDraft("é🎭", new NoteAdded(text, Map.of(text, text), true)))
                .toList());
    }

    @Test
    void contentThatLooksLikeAReferenceIsOnlyContent() {
        String hash = Hashes.sha256(LONG.getBytes(UTF_8));
        ObjectNode arguments = Json.object()
                .put("", LONG)
                .put("a/b~0", LONG)
                .put("0", LONG)
                .put("hash", hash)
                .put("k".repeat(60_000), LONG);
        arguments.putObject("blobs").put("/arguments/hash", hash);
        arguments.putArray("list").add(LONG).addNull().addObject().put("deep", LONG);
        JsonNode before = arguments.deepCopy();
        assertRoundTrip(List.of(new EventDraft("a", new ToolStarted("c", "t", arguments))));
        assertThat((JsonNode) arguments).isEqualTo(before);
    }

    @Test
    void aTextBecomesABlobAtTheThreshold() {
        assertThat(Codec.encode(note("a", LONG)).blobs()).hasSize(1);
        assertThat(Codec.encode(note("a", LONG + "🎭")).blobs()).hasSize(1);
        assertThat(Codec.encode(note("a", LONG.substring(1))).blobs()).isEmpty();
    }

    @Test
    void aLongTextIsStoredOnce() {
        String noise = new Random(1)
                .ints(100_000, '!', '~')
                .mapToObj(Character::toString)
                .collect(joining());
        assertRoundTrip(
                IntStream.range(0, 50).mapToObj(i -> note("a" + i, noise)).toList());
        assertThat(Folders.bytes(folder)).isLessThan(2L * noise.length());
    }

    @Test
    void anUnknownKindIsRefusedByName() {
        byte[] value = "12345678{\"kind\":\"dance.began\",\"data\":{}}".getBytes(UTF_8);
        assertThatThrownBy(() -> Codec.decode(7, value, hash -> ""))
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll("dance.began", "Upgrade");
    }

    private void assertRoundTrip(List<EventDraft> drafts) {
        Journals.write(folder, drafts.toArray(EventDraft[]::new));
        assertThat(Journals.read(folder).stream().map(entry -> new EventDraft(entry.agent(), entry.event())))
                .containsExactlyElementsOf(drafts);
    }

    private static List<EventDraft> everyKind(String text, boolean sparse) {
        return EventKinds.all().stream()
                .map(kind -> new EventDraft("agent", Samples.event(kind, text, sparse)))
                .toList();
    }
}
