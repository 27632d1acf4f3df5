package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.say;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.support.io.Json;
import dev.troupe.workspace.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * What format 1 stored must open for ever. The files in {@code format-1} were written once and are never made anew: a
 * later format gets a folder of its own. A {@code .keys} file is a RocksDB, a key and its value to a line, with odd
 * bytes as {@code %XX}.
 */
class StoredFormatTest extends ProjectTest {
    private static final Path STORED = Path.of("src/test/resources/format-1");

    @Test
    void everyKindOpensWithEveryFieldThatWasStored() throws Exception {
        Path journal = project.scratch.resolve("journal");
        restore("every-kind.keys", journal);
        List<JsonNode> read = new ArrayList<>();
        try (JournalReader reader = JournalReader.open(journal)) {
            reader.read(0, entry -> read.add(Json.parse(entry.toJson().toString())));
        }

        List<String> expected = Files.readAllLines(STORED.resolve("every-kind.jsonl"));
        assertThat(read).hasSameSizeAs(expected).isNotEmpty();
        for (int i = 0; i < read.size(); i++) {
            assertHolds(read.get(i), Json.parse(expected.get(i)), "event " + (i + 1));
        }
    }

    @Test
    void aPausedRunIsReadQueriedAndResumedWithItsMemories() throws Exception {
        project.git("init", "-q", "-b", "main");
        Git.in(project.repo, project.environment)
                .fed(Files.readAllBytes(STORED.resolve("repository.fast-export")))
                .text("fast-import", "--quiet");
        project.git("reset", "-q", "--hard");
        JsonNode status = Json.parse(Files.readString(STORED.resolve("status.json")));
        Path run = project.repo
                .resolve(".git/troupe/runs")
                .resolve(status.path("run").asText());
        restore("run.keys", run.resolve("journal"));
        restore("memory.keys", project.repo.resolve(".git/troupe/memory"));
        Files.writeString(run.resolve("created"), status.path("started").asText());
        FakeModelServer model = project.serve().on("half", request -> say("Done."));

        assertHolds(project.troupe("status", "--json").expect(0).json(), status, "status");
        assertThat(project.troupe("memory", "list").expect(0).out()).contains("Tests need TZ=UTC.");
        assertThat(project.troupe("sql", "select path from file_changes")
                        .expect(0)
                        .out())
                .contains("a.txt");
        Project.Result resumed = project.troupe("resume", "--json", "--base-url", model.baseUrl("compatible"))
                .expect(0);

        assertThat(project.changed(resumed)).containsExactly("a.txt", "b.txt", "c.txt");
        assertThat(project.landed(resumed, "c.txt")).isEqualTo("half done\n");
        assertThat(model.requests())
                .singleElement()
                .satisfies(request -> assertThat(request.text()).contains("The helper's report."));

        assertThat(project.troupe("diff", "--by", "model").expect(0).out()).contains("+half done");
        assertThat(project.troupe("report").expect(0).out()).contains("`half` in `c.txt`");
        assertThat(project.troupe("split", "--by", "folder", "--json")
                        .expect(0)
                        .json()
                        .findValues("files"))
                .hasToString("[[\"a.txt\",\"b.txt\"], [\"c.txt\"]]");

        project.git("config", "user.name", "Test");
        project.git("config", "user.email", "test@example.com");
        project.commit("later.txt", "x\n");
        project.troupe("resume", "--onto", "main").expect(0);
        assertThat(project.changed(
                        project.troupe("drop", "latest", "half", "--json").expect(0)))
                .containsExactly("a.txt", "b.txt", "later.txt");
    }

    /** Fields may have been added since, and a summary is text for people. */
    private static void assertHolds(JsonNode actual, JsonNode expected, String place) {
        if (expected.isObject()) {
            expected.properties().stream()
                    .filter(field -> !(place.equals("status") && field.getKey().equals("summary")))
                    .forEach(field ->
                            assertHolds(actual.path(field.getKey()), field.getValue(), place + "." + field.getKey()));
        } else if (expected.isArray()) {
            assertThat(actual.size()).as(place).isEqualTo(expected.size());
            IntStream.range(0, expected.size())
                    .forEach(i -> assertHolds(actual.path(i), expected.get(i), place + "." + i));
        } else {
            assertThat(actual).as(place).isEqualTo(expected);
        }
    }

    private void restore(String name, Path folder) throws IOException, RocksDBException {
        // This loads the native library the way Troupe does.
        Journal.tryOpen(project.scratch.resolve("unused")).orElseThrow().close();
        Files.createDirectories(folder);
        try (Options options = new Options().setCreateIfMissing(true);
                RocksDB database = RocksDB.open(options, folder.toString())) {
            for (String line : Files.readAllLines(STORED.resolve(name))) {
                int tab = line.indexOf('\t');
                database.put(bytes(line.substring(0, tab)), bytes(line.substring(tab + 1)));
            }
        }
    }

    private static byte[] bytes(String escaped) {
        return java.net.URLDecoder.decode(escaped.replace("+", "%2B"), ISO_8859_1)
                .getBytes(ISO_8859_1);
    }
}
