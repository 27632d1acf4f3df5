package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.app.Project.Result;
import dev.troupe.workspace.shell.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SandboxOptionsTest extends CheckoutFixture {
    @BeforeEach
    void useSandbox() throws IOException {
        Path keys = Files.createDirectories(project.scratch.resolve("home/.ssh"));
        project.environment.put("HOME", keys.getParent().toString());
        project.environment.put("TROUPE_SANDBOX", "on");
        assumeTrue(Sandbox.detect(project.environment, project.scratch.resolve("state"))
                .hasOverlays());
        project.init();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--readable", "--writable"})
    void aKeyInsideAnOpenedFolderStaysHidden(String flag) throws IOException {
        Path tools = Files.createDirectories(project.scratch.resolve("tools"));
        Files.writeString(tools.resolve("tool"), "tool\n");
        project.environment.put(
                "KUBECONFIG", Files.writeString(tools.resolve("key"), "key\n").toString());

        Result result =
                run(command("cat " + tools + "/* > seen"), flag, "../tools").expect(0);

        assertThat(project.landed(result, "seen")).isEqualTo("tool\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--readable=~/.ssh", "--writable=~/.ssh/a", "--writable=~", "--readable=.git", "--readable=../no"
            })
    void aPathThatCannotBeOpenedIsRefused(String flag) {
        assertThat(run(command("true"), flag).expect(2).err()).contains(flag.substring(0, 10) + " cannot open");
    }

    @ParameterizedTest
    @ValueSource(strings = {"network: true", "readable: /opt", "writable: /opt", "setup: {run: make, network: true}"})
    void aRepositorysConfigCannotOpenTheSandbox(String config) {
        project.commit(".troupe/config.yaml", config);

        assertThat(run(command("true")).expect(2).err()).contains("a repository's config may not");
    }

    @Test
    void aResumeCanGiveVerifyAndTasksTheNetwork() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String connect = "echo > /dev/tcp/127.0.0.1/" + server.getLocalPort();

            run("network: false\nverify: " + connect + "\n" + command("touch a"))
                    .expect(1);
            project.troupe("resume", "--network").expect(0);

            run("network: false\nsetup: {run: '" + connect + "', network: true}\n" + command(connect + "; touch b"))
                    .expect(1);
            assertThat(project.journal("--kind", "setup.finished"))
                    .singleElement()
                    .matches(event -> event.path("data").path("exit").asInt(-1) == 0);
            project.troupe("resume", "--retry", "--network").expect(0);
        }
    }
}
