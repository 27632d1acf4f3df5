package dev.troupe.state.memory;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.state.journal.Child;
import dev.troupe.state.journal.Journals;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class MemoriesTest {
    @TempDir
    Path git;

    private Memories memories;

    @BeforeEach
    void create() {
        memories = new Memories(new RunFolders(git));
    }

    @Test
    void readingNothingMakesNoFile() {
        assertThat(memories.list()).isEmpty();
        assertThat(memories.relevant("pool", path -> true, null, 5)).isEmpty();
        assertThat(memories.forget(1)).isFalse();
        assertThat(git).isEmptyDirectory();
    }

    @Test
    void aMemoryIsKeptUntilForgotten() {
        long id = memories.add("The pool holds four.", Map.of("db.py", "abc"), "dba", "run1");
        Memory memory = new Memories(new RunFolders(git)).list().get(0);
        assertThat(memory)
                .isEqualTo(
                        new Memory(id, memory.time(), "The pool holds four.", Map.of("db.py", "abc"), "dba", "run1"));
        assertThat(memories.forget(id)).isTrue();
        assertThat(memories.forget(id)).isFalse();
        assertThat(memories.list()).isEmpty();
    }

    @Test
    void theSameTextIsKeptOnceForEachRole() {
        long id = memories.add("Fact.", Map.of(), null, "run1");
        assertThat(memories.add("Fact.\n", Map.of(), null, "run2")).isEqualTo(id);
        assertThat(memories.add("Fact.", Map.of(), "dba", "run2")).isNotEqualTo(id);
        assertThat(memories.list()).hasSize(2);
    }

    @Test
    void theSameTextAboutChangedFilesSupersedes() {
        memories.add("Fact.", Map.of("a", "1"), null, null);
        long id = memories.add("Fact.", Map.of("a", "2"), null, null);
        assertThat(memories.list()).extracting(Memory::id).containsExactly(id);
    }

    @Test
    void blankTextIsRefused() {
        assertThatThrownBy(() -> add(" \n")).isInstanceOf(UserError.class);
    }

    @Test
    void wordsMatchByStemAndStopWordsDoNot() {
        long id = add("Migrations lock the orders table.");
        add("This is about the cache.");
        assertThat(found("What is the way to MIGRATE this?")).containsExactly(id);
    }

    @Test
    void moreSharedWordsRankHigherAndTheListIsCut() {
        long both = add("Retries use the pool.");
        add("The pool is small.");
        assertThat(memories.relevant("pool retries", path -> false, null, 1))
                .extracting(Memory::id)
                .containsExactly(both);
    }

    @Test
    void aNamedFileOutranksWordsWhichOutrankScope() {
        long named = add("Alpha.", "app/db.py");
        long worded = add("The pool is small.");
        long scoped = add("Gamma.", "web/page.ts");
        add("Delta.", "app/mydb.py");
        assertThat(memories.relevant("Grow the pool in db.py.", path -> path.startsWith("web/"), null, 9))
                .extracting(Memory::id)
                .containsExactly(named, worded, scoped);
    }

    @Test
    void aPathWithSpacesCanBeNamed() {
        long id = add("Alpha.", "my docs/read me.txt");
        assertThat(found("Open `my docs/read me.txt`")).containsExactly(id);
    }

    @Test
    void aRoleSeesItsOwnMemoriesAndTheCommonOnes() {
        long common = add("Orders are large.");
        long own = memories.add("Orders are locked.", Map.of(), "dba", null);
        assertThat(memories.relevant("orders", path -> true, "dba", 9))
                .extracting(Memory::id)
                .containsOnly(common, own);
        assertThat(memories.relevant("orders", path -> true, "web", 9))
                .extracting(Memory::id)
                .containsOnly(common);
        assertThat(found("orders")).containsOnly(common);
    }

    @Test
    void anyTextIsSafeAsATopic() {
        long id = add("The pool is small.");
        List<String> parts = List.of(
                "\"", "'", "*", "(", "NEAR", " OR ", "NOT", "text:", "^", "-", "\0", "\ud83d", "池塘", "İİ", "\u0301",
                "²²", " ");
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            String noise = random.ints(12, 0, parts.size()).mapToObj(parts::get).collect(joining());
            assertThat(found(noise + " pool")).containsExactly(id);
        }
        assertThat(found("")).isEmpty();
        assertThat(found("x".repeat(100_000) + " pool")).containsExactly(id);
    }

    @Test
    void onlyTheFirstWordsOfAHugeTopicCount() {
        long id = add("The pool is small.");
        String others = IntStream.range(1, WordIndex.MAX_WORDS)
                .mapToObj(i -> "w" + i + " ")
                .collect(joining());
        assertThat(found(others + "pool")).containsExactly(id);
        assertThat(found(others + "extra pool")).isEmpty();
    }

    @Test
    void threadsAndProcessesWriteAndReadAtOnce() throws IOException {
        try (Child other = Child.start(Adder.class, git)) {
            assertThat(other.hear()).isEqualTo("started");
            Journals.together(4, thread -> {
                for (int i = 0; i < 3; i++) {
                    long id = add("thread" + thread + "x" + i);
                    assertThat(found("thread" + thread + "x" + i)).containsExactly(id);
                }
                return thread;
            });
            assertThat(other.hear()).isEqualTo("done");
        }
        assertThat(memories.list()).hasSize(20);
    }

    @Test
    void aDamagedJournalIsReportedWithAWayOn() throws IOException {
        add("Fact.");
        Files.delete(Journals.files(git.resolve("troupe/memory"), ".sst").get(0));
        assertThatThrownBy(memories::list)
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll("damaged", "move it away");
        Folders.delete(git.resolve("troupe/memory"));
        add("Another.");
        assertThat(memories.list()).extracting(Memory::text).containsExactly("Another.");
    }

    @Test
    void aChangedOrMissingFileIsStale() {
        assertThat(FileIds.isStale(Map.of("a", "1"), Map.of("a", "1", "b", "2")))
                .isFalse();
        assertThat(FileIds.isStale(Map.of("a", "1"), Map.of("a", "2"))).isTrue();
        assertThat(FileIds.isStale(Map.of("a", "1"), Map.of())).isTrue();
        assertThat(FileIds.isStale(Map.of("a", ""), Map.of())).isFalse();
        assertThat(FileIds.isStale(Map.of("a", ""), Map.of("a", "1"))).isTrue();
    }

    private long add(String text, String... files) {
        return memories.add(text, Stream.of(files).collect(Collectors.toMap(file -> file, file -> "id")), null, null);
    }

    private List<Long> found(String topic) {
        return memories.relevant(topic, path -> false, null, 9).stream()
                .map(Memory::id)
                .toList();
    }

    static final class Adder {
        private Adder() {}

        public static void main(String[] arguments) {
            Memories memories = new Memories(new RunFolders(Path.of(arguments[0])));
            for (int i = 0; i < 8; i++) {
                memories.add("process " + i, Map.of(), null, null);
                if (i == 0) {
                    System.out.println("started");
                }
            }
            System.out.println("done");
        }
    }
}
