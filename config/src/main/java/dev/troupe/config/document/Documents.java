package dev.troupe.config.document;

import dev.troupe.support.io.ByteOrderMarks;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads a YAML or JSON file with any line ends. It is UTF-8, unless a byte order mark names another encoding. */
public final class Documents {
    public static final int MAX_BYTES = 16 << 20;
    static final int MAX_DEPTH = 32;
    static final int MAX_VALUES = 1_000_000;
    private static final Pattern JSON_START = Pattern.compile("\\s*+(\\{|//|/\\*)");
    private static final Pattern QUOTED_FIRST_KEY = Pattern.compile("\\s*+\\{\\s*+\"");

    private Documents() {}

    /** @param name what errors call the file */
    public static DocumentNode read(Path file, String name) {
        try (InputStream in = Files.newInputStream(file)) {
            return parse(in.readNBytes(MAX_BYTES + 1), name);
        } catch (NoSuchFileException e) {
            throw new UserError("there is no file " + name + ". Check the path.", e);
        } catch (IOException e) {
            String why = Files.isDirectory(file) ? "it is a folder" : e.toString();
            throw new UserError(
                    "cannot read " + name + ": " + why + ". Name a YAML or JSON file that you can read.", e);
        }
    }

    /** Returns the text without its byte order mark, and with LF for every line end. */
    public static String text(byte[] bytes, String name) {
        if (bytes.length > MAX_BYTES) {
            throw new UserError(name + " is larger than the limit of " + (MAX_BYTES >> 20)
                    + " MB. Split it, or use 'each' in place of lists of files.");
        }
        return decode(bytes, name).replace("\r\n", "\n").replace('\r', '\n').replaceFirst("^\uFEFF+", "");
    }

    public static DocumentNode parse(byte[] bytes, String name) {
        String text = text(bytes, name);
        if (!JSON_START.matcher(text).lookingAt()) {
            return YamlReader.read(text, name);
        }
        // JSON is not quite YAML: it allows tabs and "\/". A YAML flow mapping also starts with a brace.
        try {
            return JsonReader.read(text, name);
        } catch (UserError notJson) {
            if (name.toLowerCase(Locale.ROOT).endsWith(".json")) {
                throw notJson;
            }
            try {
                return YamlReader.read(text, name);
            } catch (UserError notYaml) {
                throw QUOTED_FIRST_KEY.matcher(text).lookingAt() ? notJson : notYaml;
            }
        }
    }

    static String place(String name, int line) {
        return name + ", line " + line;
    }

    static void putField(Map<String, DocumentNode> fields, String key, DocumentNode value) {
        if (fields.put(key, value) != null) {
            throw value.error("the key '" + Text.line(key, 60) + "' is given twice. Keep one.");
        }
    }

    static void checkSize(String place, int depth, long values) {
        if (depth > MAX_DEPTH) {
            throw new UserError(place + ": nested deeper than the limit of " + MAX_DEPTH + " levels. Flatten it.");
        }
        if (values > MAX_VALUES) {
            throw new UserError(
                    place + ": more than the limit of " + Text.number(MAX_VALUES) + " values. Split the file.");
        }
    }

    private static String decode(byte[] bytes, String name) {
        Charset charset = ByteOrderMarks.charsetOf(bytes);
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            String text = charset.newDecoder().decode(in).toString();
            int nul = text.indexOf('\0');
            if (nul >= 0) {
                throw new UserError(
                        placeAfter(text.substring(0, nul), name)
                                + ": the control character U+0000 is not allowed. If the file is UTF-16 or UTF-32, save it as UTF-8.");
            }
            return text;
        } catch (CharacterCodingException e) {
            throw new UserError(
                    placeAfter(new String(bytes, 0, in.position(), charset), name) + ": this is not " + charset
                            + " text. Save the file as UTF-8.",
                    e);
        }
    }

    private static String placeAfter(String start, String name) {
        return place(name, (int) (start + "?").lines().count());
    }
}
