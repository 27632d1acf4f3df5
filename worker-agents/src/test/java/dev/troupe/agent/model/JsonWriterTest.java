package dev.troupe.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.troupe.support.io.Json;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonWriterTest {
    private static final JsonNode SCALARS =
            Json.parse("[null, true, false, 0, -7, 12345678901234, 123456789012345678901234567890, 1.5, 1e-9, 1e999]");

    @Test
    void anyValueIsSpelledAsJacksonSpellsIt() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            JsonNode value = value(random, 3);
            assertThat(JsonWriter.bytes(value)).isEqualTo(value.toString().getBytes(UTF_8));
        }
    }

    @Test
    void aTextFarLongerThanTheBufferIsWhole() {
        JsonNode value = TextNode.valueOf("x".repeat(100_000) + "\n".repeat(100_000));
        assertThat(JsonWriter.text(value, false)).isEqualTo(value.toString());
    }

    @Test
    void halfASurrogatePairBecomesAQuestionMark() {
        assertThat(JsonWriter.text(TextNode.valueOf("🎭\ud83d"), false)).isEqualTo("\"🎭?\"");
    }

    @Test
    void theSpacedFormIsPythons() {
        String python = "{\"a\": [1, {}], \"b,c\": []}";
        assertThat(JsonWriter.text(Json.parse(python), true)).isEqualTo(python);
    }

    private static JsonNode value(Random random, int depth) {
        ObjectNode object = Json.object();
        ArrayNode array = object.arrayNode();
        for (int left = depth == 0 ? 0 : random.nextInt(4); left > 0; left--) {
            object.set(text(random), value(random, depth - 1));
            array.add(value(random, depth - 1));
        }
        return switch (random.nextInt(4)) {
            case 0 -> object;
            case 1 -> array;
            case 2 -> TextNode.valueOf(text(random));
            default -> SCALARS.get(random.nextInt(SCALARS.size()));
        };
    }

    private static String text(Random random) {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(12); left > 0; left--) {
            text.appendCodePoint(random.nextInt(random.nextInt(4) > 0 ? 0x100 : 0x20000));
        }
        return text.toString();
    }
}
