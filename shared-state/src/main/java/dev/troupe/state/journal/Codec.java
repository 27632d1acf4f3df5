package dev.troupe.state.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.EventKinds;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a journal.
 *
 * <pre>
 * f              the format version, as text
 * e SEQ          the time, then {"agent", "kind", "data", "blobs"}
 * a AGENT 0 SEQ  nothing: an index
 * b SHA-256      a long text, as UTF-8
 * </pre>
 *
 * Numbers are eight bytes, big-endian. A long text in {@code data} is stored once under its hash, and {@code blobs}
 * maps its JSON pointer to that hash, so no content can be mistaken for a reference.
 */
final class Codec {
    static final int FORMAT = 1;
    static final int BLOB_CHARACTERS = 1024;

    private static final int USUAL_BYTES = 512;

    /** Whatever could be written must be read again, so Jackson's limits on sizes are lifted. */
    private static final ObjectMapper READER = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private static final Map<String, ObjectReader> READERS_BY_KIND = new ConcurrentHashMap<>();

    /** An escaped backslash, or an escaped surrogate. */
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:\\\\|u(D[89A-F]\\p{XDigit}{2}))");

    /** An event that is encoded and only lacks its seq. A time of 0 means that it gets the time of its commit. */
    @SuppressWarnings("ArrayRecordComponent")
    record Encoded(EventDraft draft, byte[] json, Map<String, byte[]> blobs, long time) {
        Encoded at(long original) {
            return new Encoded(draft, json, blobs, original);
        }
    }

    private Codec() {}

    /**
     * Makes Jackson build its serializers for these events now, so that the first event of each kind is not delayed.
     */
    static void preload(List<Class<? extends Event>> types) {
        for (Class<? extends Event> type : types) {
            Json.MAPPER.writerFor(type);
            Json.MAPPER.readerFor(type);
        }
    }

    static byte[] formatKey() {
        return new byte[] {'f'};
    }

    static byte[] eventKey(long seq) {
        return ByteBuffer.allocate(9).put((byte) 'e').putLong(seq).array();
    }

    static byte[] agentKey(String agent, long seq) {
        byte[] name = agent.getBytes(UTF_8);
        return ByteBuffer.allocate(name.length + 10)
                .put((byte) 'a')
                .put(name)
                .put((byte) 0)
                .putLong(seq)
                .array();
    }

    static byte[] blobKey(String hash) {
        return ("b" + hash).getBytes(UTF_8);
    }

    /** Returns the seq at the end of {@code key} if the key has the same prefix as {@code like}, and otherwise 0. */
    static long seqOf(byte[] key, byte[] like) {
        int start = like.length - 8;
        return key.length == like.length && Arrays.equals(key, 0, start, like, 0, start)
                ? ByteBuffer.wrap(key).getLong(start)
                : 0;
    }

    static Encoded encode(EventDraft draft) {
        ByteArrayOutputStream json = new ByteArrayOutputStream(USUAL_BYTES);
        try (JsonGenerator record = Json.MAPPER.createGenerator(json)) {
            BlobTaker data = new BlobTaker(record);
            record.writeStartObject();
            record.writeStringField("agent", draft.agent());
            record.writeStringField("kind", EventKinds.of(draft.event()));
            record.writeFieldName("data");
            Json.MAPPER.writeValue(data, draft.event());
            if (!data.pointers.isEmpty()) {
                record.writeObjectField("blobs", data.pointers);
            }
            record.writeEndObject();
            record.flush();
            return new Encoded(draft, json.toByteArray(), data.blobs, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] value(long time, Encoded encoded) {
        return ByteBuffer.allocate(8 + encoded.json().length)
                .putLong(time)
                .put(encoded.json())
                .array();
    }

    static JournalEntry decode(long seq, byte[] value, UnaryOperator<String> blobs) throws IOException {
        JournalEntry plain = decodePlain(seq, value);
        if (plain != null) {
            return plain;
        }
        JsonNode record = parse(value);
        JsonNode data = record.path("data");
        for (Map.Entry<String, JsonNode> blob : record.path("blobs").properties()) {
            JsonPointer pointer = JsonPointer.compile(blob.getKey());
            ((ObjectNode) data.at(pointer.head()))
                    .put(
                            pointer.last().getMatchingProperty(),
                            blobs.apply(blob.getValue().asText()));
        }
        Class<? extends Event> type = EventKinds.typeOf(record.path("kind").asText());
        if (type == null) {
            throw new UserError("event " + seq + " is of the kind " + record.path("kind")
                    + ", which a newer Troupe wrote. Upgrade Troupe to read it.");
        }
        return new JournalEntry(
                seq,
                ByteBuffer.wrap(value).getLong(),
                record.path("agent").textValue(),
                Json.MAPPER.treeToValue(data, type));
    }

    /**
     * Decodes an event that has no blob, as most have, in one pass and without building a tree. Returns null if the
     * event has a blob or cannot be decoded.
     */
    static @Nullable JournalEntry decodePlain(long seq, byte[] value) {
        try (JsonParser record = READER.createParser(value, 8, value.length - 8)) {
            record.nextToken();
            if (!"agent".equals(record.nextFieldName())) {
                return null;
            }
            String agent = record.nextTextValue();
            String kind = "kind".equals(record.nextFieldName()) ? record.nextTextValue() : null;
            ObjectReader data = kind == null ? null : READERS_BY_KIND.computeIfAbsent(kind, Codec::readerOf);
            if (data == null || !"data".equals(record.nextFieldName()) || record.nextToken() == null) {
                return null;
            }
            Event event = data.readValue(record);
            return record.nextToken() == JsonToken.END_OBJECT
                    ? new JournalEntry(seq, ByteBuffer.wrap(value).getLong(), agent, event)
                    : null;
        } catch (IOException | IllegalArgumentException e) {
            return null;
        }
    }

    private static @Nullable ObjectReader readerOf(String kind) {
        Class<? extends Event> type = EventKinds.typeOf(kind);
        return type == null
                ? null
                : Json.MAPPER.readerFor(type).without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    }

    private static JsonNode parse(byte[] value) throws IOException {
        try {
            return READER.readTree(value, 8, value.length - 8);
        } catch (JsonParseException e) {
            // Jackson writes half a surrogate pair in a key as an escape, but reads it only as the character itself.
            return READER.readTree(ESCAPE.matcher(new String(value, 8, value.length - 8, UTF_8))
                    .replaceAll(escape -> escape.group(1) == null
                            ? "$0"
                            : Character.toString(Integer.parseInt(escape.group(1), 16))));
        }
    }

    /** UTF-8 cannot hold half a surrogate pair, so such a text stays in the JSON, which escapes it. */
    private static boolean isBlob(String text) {
        if (text.length() < BLOB_CHARACTERS) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i++))) {
                return false;
            }
        }
        return true;
    }

    /** Writes an event without the long texts in its objects, and collects those texts as blobs. */
    private static final class BlobTaker extends JsonGeneratorDelegate {
        final Map<String, String> pointers = new LinkedHashMap<>();
        final Map<String, byte[]> blobs = new HashMap<>();

        BlobTaker(JsonGenerator record) {
            super(record, false);
        }

        @Override
        public void writeString(String text) throws IOException {
            if (!getOutputContext().inObject() || !isBlob(text)) {
                super.writeString(text);
                return;
            }
            byte[] bytes = text.getBytes(UTF_8);
            String hash = Hashes.sha256(bytes);
            blobs.put(hash, bytes);
            pointers.put(getOutputContext().pathAsPointer().tail().toString(), hash);
            super.writeString("");
        }
    }
}
