package dev.troupe.agent.tool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.ToolSpec;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class ToolboxTest {
    private static final Toolbox EDITING = Toolbox.of(Assignment.Duty.EDIT);

    @Test
    void eachToolHasItsOwnNameAndAnExampleThatItsSchemaTakes() {
        assertThat(EDITING.specs()).extracting(ToolSpec::name).doesNotHaveDuplicates();
        for (ToolSpec spec : EDITING.specs()) {
            Tool tool = Toolbox.builtIn(spec.name()).orElseThrow();
            assertThat(EDITING.problem(new ToolCall("1", spec.name(), tool.example(), null)))
                    .as(spec.name())
                    .isNull();
            assertThat(EDITING.problem(new ToolCall("1", spec.name(), Json.object(), null)))
                    .contains("is missing", "A correct call: " + spec.name());
        }
    }

    @Test
    void aReadOnlyAgentLacksTheToolsThatWriteFiles() {
        Toolbox reading = Toolbox.of(Assignment.Duty.INVESTIGATE);

        assertThat(reading.specs())
                .extracting(ToolSpec::name)
                .contains("read", "bash")
                .doesNotContain("edit", "write");
        assertThat(reading.problem(new ToolCall("1", "write", Json.object(), null)))
                .startsWith("Your task is read-only, so you have no write.");
    }

    @Test
    void anotherProgramChecksTheArgumentsOfItsOwnTool() {
        ToolSpec spec = new ToolSpec("db_query", "Queries.", Json.parse("{\"required\": [\"sql\"]}"));
        Toolbox tools = EDITING.plus(Toolbox.of(List.of(new McpProxyTool(spec, true))));

        assertThat(tools.problem(new ToolCall("1", "db_query", Json.object(), null)))
                .isNull();
        assertThat(tools.specs()).endsWith(spec);
    }
}
