package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;

/** The words of a file, hashed, by which it can be recognised after an edit. A binary file resembles only itself. */
final class ContentSketch {
    private static final int MAX_BYTES = 1 << 20;
    private static final double MIN_SIMILARITY = 0.6;
    private static final Pattern WORD_BREAK = Pattern.compile("[^\\w\\x80-\\xFF]+");

    private final int[] words;
    private final int length;

    private ContentSketch(int[] words, int length) {
        this.words = words;
        this.length = length;
    }

    static ContentSketch of(byte[] content) {
        String text = new String(content, 0, Math.min(content.length, MAX_BYTES), ISO_8859_1);
        int[] words = text.indexOf('\0') >= 0
                ? new int[] {text.hashCode()}
                : WORD_BREAK
                        .splitAsStream(text)
                        .filter(word -> !word.isEmpty())
                        .mapToInt(String::hashCode)
                        .distinct()
                        .toArray();
        Arrays.sort(words);
        return new ContentSketch(words, content.length);
    }

    /** A link, or a file that cannot be read, has no words. */
    static ContentSketch of(Path file) {
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS) || !Files.isReadable(file)) {
            return of(new byte[0]);
        }
        try (InputStream in = Files.newInputStream(file)) {
            return of(in.readNBytes(MAX_BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int length() {
        return length;
    }

    boolean resembles(ContentSketch other) {
        return similarity(other) >= MIN_SIMILARITY;
    }

    /** The share of their words that the two have in common, from 0 to 1. */
    double similarity(ContentSketch other) {
        int shared = 0;
        int at = 0;
        for (int word : words) {
            while (at < other.words.length && other.words[at] < word) {
                at++;
            }
            shared += at < other.words.length && other.words[at] == word ? 1 : 0;
        }
        return shared == 0 ? 0 : 2.0 * shared / (words.length + other.words.length);
    }
}
