package dev.troupe.state.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.state.event.EventDraft;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/** A process that reads commands from its input, one on each line, and carries them out on one journal. */
public final class JournalProcess {
    private static Journal journal;
    private static long last;

    private JournalProcess() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            try {
                System.out.println(obey(folder, List.of(line.split(" "))));
            } catch (JournalFailure e) {
                System.out.println("failed: " + e.getMessage());
            }
        }
    }

    private static Object obey(Path folder, List<String> words) {
        return switch (words.get(0)) {
            case "held" -> Journal.isHeld(folder);
            case "open" -> {
                journal = Journal.tryOpen(folder).orElse(null);
                yield journal != null;
            }
            case "write" -> {
                for (int i = Integer.parseInt(words.get(1)); i > 0; i--) {
                    write(1, Integer.parseInt(words.get(2)));
                }
                yield last;
            }
            case "flood" -> {
                while (true) {
                    System.out.println(write(3, 100));
                }
            }
            default -> throw new IllegalArgumentException(words.toString());
        };
    }

    private static long write(int events, int characters) {
        List<EventDraft> drafts = LongStream.rangeClosed(last + 1, last + events)
                .mapToObj(number -> Journals.note("writer", number + " " + "x".repeat(characters)))
                .toList();
        last = journal.appendNow(drafts).get(events - 1).seq();
        return last;
    }
}
