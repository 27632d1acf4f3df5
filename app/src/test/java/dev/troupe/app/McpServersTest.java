package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.mcp.FakeMcpServer;
import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Agents with the tools of MCP servers. */
class McpServersTest extends ProjectTest {
    private static final String PLAN = "tasks: {id: work, prompt: Work.}";

    private void configure(String servers) throws IOException {
        Path folder = Files.createDirectories(project.scratch.resolve("config/troupe"));
        Files.writeString(folder.resolve("config.yaml"), "mcp-servers: " + servers);
    }

    private static String wiki() {
        List<String> line = FakeMcpServer.commandLine();
        return "wiki: " + Json.MAPPER.valueToTree(Map.of("command", line.get(0), "args", line.subList(1, line.size())));
    }

    @Test
    void anAgentUsesAReadOnlyToolUnaskedAndABrokenServerIsOnlyAWarning() throws IOException {
        FakeModelServer model = project.init().serve("anthropic");
        configure("{broken: {command: 'false'}, " + wiki() + "}");
        model.on("work", call("wiki__pid"), call("wiki__die"));

        Project.Result run = project.runPlan(PLAN, "--approve", "never").expect(0);

        assertThat(run.err()).contains("Warning: the MCP server 'broken' exited with 1");
        assertThat(model.of("work").get(1).news()).containsPattern("pid \\d+");
        assertThat(model.of("work").get(2).news()).contains("only read-only tools");
    }

    @Test
    void aHungServerAndItsChildDieWithADriverThatIsKilled() throws Exception {
        FakeModelServer model = project.init().serve();
        configure("{" + wiki() + "}");
        model.on("work", call("wiki__stall"));
        Process driver = project.start(project.plan(PLAN));
        Project.await("the server's child", () -> driver.descendants().anyMatch(McpServersTest::isSleep));
        List<ProcessHandle> family = driver.descendants().toList();

        driver.destroyForcibly();

        // A zombie that nobody has reaped counts as alive, but has no command.
        Project.await(
                "their deaths",
                () -> family.stream()
                        .noneMatch(one -> one.isAlive() && one.info().command().isPresent()));
    }

    private static boolean isSleep(ProcessHandle process) {
        return process.info().commandLine().orElse("").endsWith("sleep 600");
    }

    @Test
    void aPlanOfCommandsStartsNoServer() throws IOException {
        project.init().serve();
        Path mark = project.scratch.resolve("started");
        configure("{wiki: {command: touch, args: ['" + mark + "']}}");
        project.runPlan("tasks: {id: work, run: touch a.txt}").expect(0);
        assertThat(mark).doesNotExist();
    }

    @Test
    void aRepositoryMayNotNameAServer() {
        project.init(".troupe/config.yaml", "mcp-servers: {wiki: {command: 'true'}}");
        assertThat(project.runPlan(PLAN).expect(2).err()).contains("may not set 'mcp-servers'");
    }

    @Test
    void aMistakeInAnEntryIsNamedWithItsLine() throws IOException {
        project.init();
        Map<String, String> mistakes = Map.of(
                "{wiki: {args: [a]}}", "has no 'command'",
                "{wiki: {command: a, arg: b}}", "Did you mean 'args'?",
                "{wiki: {url: somewhere}}", "over stdio only",
                "{my wiki: {command: a}}", "cannot name an MCP server",
                "{wiki: {command: a, env: {A=B: c}}}", "cannot name a variable");
        for (Map.Entry<String, String> mistake : mistakes.entrySet()) {
            configure(mistake.getKey());
            assertThat(project.runPlan(PLAN).expect(2).err()).contains("config.yaml, line 1", mistake.getValue());
        }
    }

    @Test
    void sixteenServersAreTheMost() throws IOException {
        project.init();
        String sixteen = IntStream.range(0, 16)
                .mapToObj(i -> "s" + i + ": {command: a, args: ['']}")
                .collect(Collectors.joining(", "));
        configure("{" + sixteen + "}");
        project.troupe("runs").expect(0);
        configure("{" + sixteen + ", more: {command: a}}");
        assertThat(project.runPlan(PLAN).expect(2).err()).contains("more than 16 MCP servers");
    }
}
