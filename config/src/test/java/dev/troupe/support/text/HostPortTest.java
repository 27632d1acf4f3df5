package dev.troupe.support.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostPortTest {
    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.5:7355", "build-1.example:65535", "[fd00::5]:0"})
    void anAddressReadsBackAsItWasWritten(String text) {
        assertThat(HostPort.parse(" " + text + " ")).hasToString(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"host", ":7355", "host:65536", "host:-1", "fd00::5:7355", "tcp://host:1", "a b:1", "../x:1"})
    void anythingElseIsRefusedWithTheForm(String text) {
        assertThatThrownBy(() -> HostPort.parse(text))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("HOST:PORT");
    }
}
