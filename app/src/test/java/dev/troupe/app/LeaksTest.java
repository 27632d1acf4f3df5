package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.error;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.workspace.shell.Sandbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Secrets in files, on their way to a prompt, the journal or the branch. */
class LeaksTest extends ProjectTest {
    private static final String SECRET = "made-up-password-0001";

    @BeforeEach
    void copyASecret() throws IOException {
        project.environment.put(
                "HOME",
                Files.createDirectories(project.scratch.resolve("home/.m2"))
                        .getParent()
                        .toString());
        project.init(".gitignore", ".env\nlocal/\n").put(".env", "DB_PASSWORD=" + SECRET + "\nPORT=plain-value-8080\n");
    }

    @Test
    void copiedFilesAndBuildSettingsAreRedactedForAgentsChecksAndVerify() throws IOException {
        project.put(
                "local/deep/service.json",
                "{\"apiKey\": \"made-up-in-json-0002\"}",
                "local/settings.py",
                "SECRET_KEY = 'made-up-in-code-0006'",
                "local/node_modules/a/test.json",
                "{\"token\": \"of-another-package\"}");
        Files.writeString(project.scratch.resolve("home/.npmrc"), "//r.invalid/:_authToken=made-up-npm-0003\n");
        Files.writeString(project.scratch.resolve("home/.m2/settings.xml"), "<password>made-up-maven-0004</password>");
        project.commit("gradle.properties", "repoPassword=made-up-gradle-0005\n");
        String show =
                "cat gradle.properties .env local/*.py local/*/*.json local/*/*/*.json ~/.npmrc ~/.m2/settings.xml";
        FakeModelServer model =
                project.serve().on("work", call("bash", "command", show + "; touch a"), call("read", "path", ".env"));

        project.runPlan("{copy: [.env, local], verify: '%s', tasks: {id: work, prompt: Use %s, check: '%s'}}"
                        .formatted(show, SECRET, show))
                .expect(0);

        assertThat(model.of("work").get(2).text())
                .contains("plain-value-8080", "of-another-package", "DB_PASSWORD=[redacted]")
                .doesNotContain("made-up");
        assertThat(project.journal().toString())
                .contains("_authToken=[redacted]")
                .doesNotContain("made-up");
    }

    @Test
    void aChangeThatAddsASecretIsUndoneAndTheAgentGoesOn() {
        FakeModelServer model = project.serve()
                .on(
                        "work",
                        call("write", "path", "kept", "content", "x"),
                        call("bash", "command", "cp .env .env.example"),
                        call("bash", "command", "test ! -e .env.example && sed 's/=.*/=/' .env > .env.example"));

        Project.Result run =
                project.runPlan("{copy: .env, tasks: {id: work, prompt: Go.}}").expect(0);

        assertThat(model.of("work").get(2).news()).contains("That put a secret into .env.example");
        assertThat(project.changed(run)).containsExactly(".env.example", "kept");
        assertThat(project.landed(run, ".env.example")).isEqualTo("DB_PASSWORD=\nPORT=\n");
        assertThat(project.git("log", "-p", "--all")).doesNotContain(SECRET);
    }

    @Test
    void aCommandThatAddsASecretFailsUnlessTheBaseHoldsIt() {
        String plan = "{copy: .env, tasks: {id: work, run: 'head -c 2000000 /dev/zero | cat - .env > dump'}}";

        Project.Result refused = project.runPlan(plan).expect(1);
        assertThat(refused.task("work").path("reason").asText()).contains("a secret into dump");
        assertThat(project.changed(refused)).isEmpty();

        project.commit("compose.yaml", "password: " + SECRET);
        assertThat(project.changed(project.runPlan(plan).expect(0))).containsExactly("dump");
    }

    @Test
    void aValueThatTheRepositoryHoldsIsAPlaceholder() {
        project.commit(".env.example", "DB_PASSWORD=" + SECRET + "\n");
        FakeModelServer model = project.serve().on("ask", call("bash", "command", "cat .env; touch a"));

        project.runPlan("{copy: .env, tasks: [{id: work, run: echo %s > b}, {id: ask, prompt: Go.}]}".formatted(SECRET))
                .expect(0);

        assertThat(model.of("ask").get(1).news()).contains(SECRET);
    }

    @Test
    void aSecretInUtf16IsRedactedAndDoesNotLand() throws IOException {
        Files.writeString(project.repo.resolve(".env"), "API_TOKEN=" + SECRET + "\r\n", StandardCharsets.UTF_16);
        FakeModelServer model = project.serve()
                .on(
                        "work",
                        call("bash", "command", "cat .env; touch a"),
                        call("read", "path", ".env"),
                        call("bash", "command", "cp .env b"));

        Project.Result run =
                project.runPlan("{copy: .env, tasks: {id: work, prompt: Go.}}").expect(0);

        assertThat(model.of("work").get(3).text().replace("␀", "")).doesNotContain(SECRET);
        assertThat(project.changed(run)).containsExactly("a");
    }

    @Test
    void includeDirtyLeavesCopiesOutAndRefusesOtherFilesWithASecret() {
        project.put("my.env", "API_TOKEN=made-up-token-0002\n", "notes", "fine");
        String plan = "{copy: [.env, my.env], tasks: {id: work, run: 'test -f my.env; touch a'}}";

        Project.Result run = project.runPlan(plan, "--include-dirty").expect(0);
        assertThat(project.git("ls-tree", "--name-only", run.text("branch")))
                .contains("notes")
                .doesNotContain("my.env");

        project.put("notes", SECRET);
        assertThat(project.runPlan(plan, "--include-dirty").expect(2).err()).contains("a secret in notes");
    }

    @Test
    void aCommandThatSpellsASecretOutIsRefused() {
        assertThat(project.runPlan("{copy: .env, tasks: {id: work, run: echo " + SECRET + "}}")
                        .expect(2)
                        .err())
                .contains("task work holds a secret")
                .doesNotContain(SECRET);
        assertThat(project.runPlan("{copy: .env, tasks: {id: work, run: touch a}}", "--verify", "login " + SECRET)
                        .expect(2)
                        .err())
                .contains("--verify holds a secret");
    }

    @Test
    void aMessageIsRedactedByTheRunsCopies() {
        project.serve().on("work", request -> error(429, "insufficient_quota", "You exceeded your quota."));
        project.runPlan("{copy: .env, tasks: {id: work, prompt: Go.}}").expect(3);

        project.troupe("tell", "latest", "work", "It is " + SECRET).expect(0);

        assertThat(project.journal().toString()).contains("It is [redacted]").doesNotContain(SECRET);
    }

    @Test
    void aTasksReasonNamesThePathThatTheSandboxRefused() {
        assumeTrue(Sandbox.detect(project.environment, project.scratch.resolve("state"))
                .active());
        Project.Result run = project.runPlan("tasks: {id: work, run: touch ~/outside}", "--sandbox", "on")
                .expect(1);

        assertThat(run.task("work").path("reason").asText()).contains("home/outside", "[Sandbox: ");
    }

    @Test
    void troupesFolderIsPrivateWhoeverMadeIt() throws IOException {
        Path folder = project.repo.resolve(".git/troupe");
        project.troupe("memory", "add", "Something.").expect(0);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                .isEqualTo("rwx------");

        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        project.troupe("runs").expect(0);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                .isEqualTo("rwx------");
    }
}
