package dev.troupe.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/**
 * Writes JSON as Jackson spells it, but each unpaired surrogate, which providers refuse, becomes a question mark.
 *
 * <p>Every step sends the whole conversation again. Jackson can mend surrogates only by way of a string, which takes
 * five passes over each text where this takes two.
 */
public final class JsonWriter {
    /** By unsigned byte: its escape, or null. */
    private static final byte[][] ESCAPES = escapes();

    private final boolean spaced;
    private byte[] bytes;
    private int size;

    private JsonWriter(boolean spaced, int expectedBytes) {
        this.spaced = spaced;
        this.bytes = new byte[expectedBytes];
    }

    public static byte[] bytes(JsonNode value) {
        JsonWriter writer = new JsonWriter(false, 8192);
        writer.write(value);
        return Arrays.copyOf(writer.bytes, writer.size);
    }

    /** @param spaced whether a space follows each comma and colon */
    static String text(JsonNode value, boolean spaced) {
        JsonWriter writer = new JsonWriter(spaced, 64);
        writer.write(value);
        return new String(writer.bytes, 0, writer.size, UTF_8);
    }

    private void write(JsonNode value) {
        switch (value.getNodeType()) {
            case STRING -> quote(value.textValue());
            case OBJECT -> writeObject(value);
            case ARRAY -> writeArray(value);
            case BOOLEAN, NULL -> add(value.asText());
            default -> add(value.isIntegralNumber() ? value.asText() : value.toString());
        }
    }

    private void writeObject(JsonNode object) {
        add('{');
        int start = size;
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (size > start) {
                separate(',');
            }
            quote(field.getKey());
            separate(':');
            write(field.getValue());
        }
        add('}');
    }

    private void writeArray(JsonNode array) {
        add('[');
        for (int i = 0; i < array.size(); i++) {
            if (i > 0) {
                separate(',');
            }
            write(array.get(i));
        }
        add(']');
    }

    private void quote(String text) {
        byte[] plain = text.getBytes(UTF_8);
        add('"');
        int start = 0;
        for (int i = 0; i < plain.length; i++) {
            byte[] escape = ESCAPES[plain[i] & 0xFF];
            if (escape != null) {
                add(plain, start, i);
                add(escape, 0, escape.length);
                start = i + 1;
            }
        }
        add(plain, start, plain.length);
        add('"');
    }

    private void separate(char mark) {
        add(mark);
        if (spaced) {
            add(' ');
        }
    }

    private void add(String word) {
        byte[] plain = word.getBytes(UTF_8);
        add(plain, 0, plain.length);
    }

    private void add(char mark) {
        reserve(1);
        bytes[size++] = (byte) mark;
    }

    private void add(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, size, to - from);
        size += to - from;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
        }
    }

    private static byte[][] escapes() {
        byte[][] escapes = new byte[256][];
        for (int control = 0; control < ' '; control++) {
            String hex = Integer.toHexString(0x10000 + control).substring(1);
            escapes[control] = ("\\u" + hex.toUpperCase(Locale.ROOT)).getBytes(UTF_8);
        }
        String named = "\"\\\b\f\n\r\t";
        for (int i = 0; i < named.length(); i++) {
            escapes[named.charAt(i)] = new byte[] {'\\', (byte) "\"\\bfnrt".charAt(i)};
        }
        return escapes;
    }
}
