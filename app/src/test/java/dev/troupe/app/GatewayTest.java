package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import dev.troupe.config.settings.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewayTest extends ProjectTest {
    private static final String TOKEN = "made-up-gateway-token";
    private static final String PLAN = "tasks: [{id: work, kind: investigate, prompt: Look.}]";

    /** Each example is taken from the manual, and only its address is replaced. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            openai.azure.com      | openai     | api-key       | ''
            services.ai.azure.com | anthropic  | Authorization | 'Bearer '
            bedrock-mantle        | anthropic  | Authorization | 'Bearer '
            llm.example.com       | compatible | Authorization | 'Bearer '
            """)
    void theManualsExampleConnectsAndItsKeyStaysSecret(String host, String provider, String header, String scheme)
            throws IOException {
        project.init("leak.txt", TOKEN + "\n");
        project.model.on("work", call("read", "path", "leak.txt"), say("Done."));
        String example = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(Project.SOURCES.resolve("docs/models.md")))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(host))
                .findFirst()
                .orElseThrow();
        configure(example.replaceFirst("base-url: .*", "base-url: " + project.model.baseUrl(provider)));
        Path bin = Files.createDirectory(project.scratch.resolve("stand-ins"));
        for (String program : new String[] {"az", "vault"}) {
            Files.writeString(bin.resolve(program), "#!/bin/sh\necho " + TOKEN + "\n");
            Files.setPosixFilePermissions(bin.resolve(program), PosixFilePermissions.fromString("rwx------"));
        }
        project.environment.merge("PATH", bin.toString(), (path, ours) -> ours + ":" + path);
        if (!example.contains("key-command")) {
            project.environment.put(
                    provider.equals("openai") ? "AZURE_OPENAI_API_KEY" : "AWS_BEARER_TOKEN_BEDROCK", TOKEN);
        }

        project.runPlan(PLAN).expect(0);

        FakeRequest last = project.model.of("work").get(1);
        assertThat(last.header(header)).isEqualTo(scheme + TOKEN);
        assertThat(last.news()).contains("[redacted]");
        assertThat(project.journal().toString()).doesNotContain(TOKEN);
    }

    @Test
    void aNodeUsesItsOwnKeyCommandAndTheRunsEffort() throws IOException {
        project.init("leak.txt", TOKEN + "\n").serve().on("work", call("read", "path", "leak.txt"), say("Done."));
        configure("models: {compatible/*: {key-command: echo " + TOKEN + ", headers: {X-Team: node}}}");
        Cluster cluster = new Cluster(project);
        Cluster.Worker node = cluster.node("north");
        configure("models: {compatible/*: {headers: {X-Team: coordinator}}}");

        project.troupe(cluster.plan(PLAN, node, "--effort", "xhigh")).expect(0);

        FakeRequest last = project.model.of("work").get(1);
        assertThat(last.header("Authorization")).isEqualTo("Bearer " + TOKEN);
        assertThat(last.header("X-Team")).isEqualTo("node");
        assertThat(last.body().path("reasoning_effort").asText()).isEqualTo("xhigh");
        assertThat(project.journal().toString()).doesNotContain(TOKEN);
    }

    @Test
    void aRepositoryCannotNameAKeyCommand() {
        project.init(".troupe/config.yaml", "models: {compatible/*: {key-command: 'echo key'}}")
                .serve();
        Project.Result refused = project.runPlan(PLAN).expect(2);
        assertThat(refused.out() + refused.err())
                .contains("may not set 'models'")
                .doesNotContain("Did you mean");
    }

    @Test
    void aCommandsKeyIsASecretBeforeTheFirstCall() throws IOException {
        project.init().serve().on("work", call("bash", "command", "echo late=${GW_LOGIN:-none}"), say("Done."));
        project.environment.put("GW_LOGIN", TOKEN);
        project.environment.put("GW_FLAGS", "--login=" + TOKEN);
        Path runs = project.scratch.resolve("runs");
        configure("models: {compatible/*: {key-command: 'echo >>" + runs + "; printenv GW_LOGIN'}}");

        Project.Result run = project.runPlan("""
                        tasks:
                          - {id: first, run: 'env | grep -c ^GW_ >count.txt || true'}
                          - {id: work, needs: [first], prompt: Why is %s refused}
                        """.formatted(TOKEN)).expect(0);

        assertThat(project.landed(run, "count.txt")).isEqualTo("0\n");
        assertThat(project.model.of("work").get(1).news()).contains("late=none");
        assertThat(project.journal().toString())
                .contains("Why is [redacted] refused")
                .doesNotContain(TOKEN);
        assertThat(Files.readAllLines(runs)).hasSize(1);
    }

    @Test
    void aPlanOfCommandsNeedsNoWorkingKeyCommand() throws IOException {
        project.init().serve();
        configure("models: {compatible/*: {key-command: exit 3}}");
        assertThat(project.changed(
                        project.runPlan("tasks: [{id: a, run: echo a >a.txt}]").expect(0)))
                .containsExactly("a.txt");
    }

    @ParameterizedTest
    @CsvSource({"anthropic", "openai", "compatible"})
    void aKeyThatTheServerEchoesIsRedactedAndItsCallIsRefused(String provider) throws IOException {
        project.init()
                .serve(provider)
                .on(
                        "work",
                        FakeReply.together(say("Sent " + TOKEN), call("glob", "pattern", "*")),
                        call("glob", "pattern", TOKEN),
                        say("Saw " + TOKEN + "."));
        configure("models: {" + provider + "/*: {key-command: echo " + TOKEN + "}}");

        project.runPlan(PLAN).expect(0);

        FakeRequest last = project.model.of("work").get(2);
        assertThat(last.body().toString())
                .contains("Sent [redacted]", "held a key")
                .doesNotContain(TOKEN);
        assertThat(project.model.refusals()).isEmpty();
        assertThat(project.journal().toString()).contains("Saw [redacted].").doesNotContain(TOKEN);
    }

    @Test
    void anEffortOutranksTheBody() throws IOException {
        project.init().serve().on("work", call("glob", "pattern", "*"), say("Done."));
        configure("models: {compatible/*: {body: {reasoning_effort: max}}}");
        project.runPlan(PLAN, "--effort", "low").expect(0);
        assertThat(project.model
                        .of("work")
                        .get(0)
                        .body()
                        .path("reasoning_effort")
                        .asText())
                .isEqualTo("low");
    }

    @Test
    void doctorFindsAProblemInAModelThatMakesNoCall() {
        project.init().serve().on("doctor", say("Hello."));
        assertThat(project.troupe("doctor", "--ask-model").expect(2).out()).contains("not with the tool call");
    }

    private void configure(String yaml) throws IOException {
        Path file = new Directories(project.environment).configFile();
        Files.createDirectories(file.getParent());
        Files.writeString(file, yaml);
    }
}
