package dev.troupe.config.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.config.document.Documents;
import dev.troupe.support.text.VariableReferences;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class McpServerConfigTest {
    @Test
    void anEntryFromAnotherToolIsRead() {
        assertThat(read("""
                {"wiki": {"type": "stdio", "command": "wiki", "args": ["--port", 80], "disabled": false},
                 "off": {"command": "off", "disabled": true}}"""))
                .singleElement()
                .extracting(McpServerConfig::commandLine)
                .isEqualTo(List.of("wiki", "--port", "80"));
    }

    @Test
    void whatCannotWorkIsRefused() {
        assertThatThrownBy(() -> read("a: {type: sse, command: a}")).hasMessageContaining("stdio only");
        assertThatThrownBy(() -> read("a: {command: a, env: {A: '${input:key}'}}"))
                .hasMessageContaining("write ${NAME}");
    }

    @Test
    void referencesAreReplacedOnce() {
        Map<String, String> variables = Map.of("A", "${B}", "EMPTY", "");
        assertThat(VariableReferences.expand("${A} ${env:A} ${B:-b:1} ${EMPTY:-e} [${EMPTY}] $A", variables::get))
                .isEqualTo("${B} ${B} b:1 e [] $A");
        assertThatThrownBy(() -> VariableReferences.expand("${env:B}", variables::get))
                .hasMessageContaining("variable B");
    }

    private static List<McpServerConfig> read(String text) {
        return McpServerConfig.readAll(Documents.parse(text.getBytes(UTF_8), "config"));
    }
}
