package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.Project.Result;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CommandLogsTest extends CheckoutFixture {
    @Test
    void logsHoldAllTheOutputOfEachShardAndOfSetupAndVerify() {
        project.init("a.txt", "", "b.txt", "");

        Result result = run("""
                setup: echo installed-$((6*7))
                verify: seq 20000; false
                tasks: [{id: setup, each: {glob: '*.txt', per: 1}, run: 'seq 50000; echo "in $1" | tee "$1"'}]
                """).expect(1);

        assertThat(result.err()).contains("troupe logs " + result.text("run")).doesNotContain("/troupe/output");
        assertThat(project.troupe("logs").expect(0).out())
                .contains("installed-42", "\n10000\n", "[exit 1")
                .doesNotContain("in ./a.txt");
        assertThat(project.troupe("logs", "setup").expect(0).out())
                .containsSubsequence("==> setup.1 <==", "\n25000\n", "in ./a.txt", "==> setup.2 <==", "in ./b.txt");
        assertThat(project.troupe("logs", "latest", "setup.2", "--json").out().lines())
                .isNotEmpty()
                .allMatch(line -> Json.parse(line).path("agent").asText().equals("setup.2"));
        assertThat(project.troupe("logs", "latest", "nope").expect(2).err()).contains("no task 'nope'");
    }

    @Test
    void aRunningCommandIsFollowedAndASecretThatArrivesInPiecesIsRedacted() throws IOException, InterruptedException {
        project.init(".gitignore", ".env\n").put(".env", "DB_PASSWORD=made-up-password-0001\n");
        Path go = project.scratch.resolve("go");
        CompletableFuture<Result> run = project.inBackground(project.plan("copy: .env\n"
                + command("printf step-$((1+1)); head -c 22 .env; until test -e " + go
                        + "; do sleep 0.05; done; tail -c +23 .env")));

        Project.await(
                "the output",
                () -> project.troupe("logs", "latest", "work").out().contains("step-2DB_PASSWORD="));
        CompletableFuture<Result> follow = project.inBackground("logs", "latest", "work", "--follow");
        Files.createFile(go);

        run.join().expect(0);
        assertThat(follow.join().expect(0).out())
                .contains("step-2DB_PASSWORD=[redacted]\n[exit 0")
                .doesNotContain("made-up");
    }
}
