package dev.troupe.agent.model.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://api.model.test   | other.test          | true
            https://api.model.test   | odel.test           | true
            https://api.model.test   | a.test, MODEL.test  | false
            https://api.model.test   | .model.test         | false
            https://api.model.test   | *.model.test        | false
            https://api.model.test   | model.test:443      | false
            https://api.model.test   | model.test:80       | true
            https://api.model.test   | *                   | false
            http://192.0.2.127       | 192.0.2.0/25        | false
            http://192.0.2.128       | 192.0.2.0/25        | true
            http://localhost:1       | ''                  | false
            http://127.0.0.2         | ''                  | false
            http://[::1]:1           | ''                  | false
            http://127.model.test    | ''                  | true
            """)
    void exemptionsAndLoopbackGoDirect(String target, String exempt, boolean proxied) {
        Proxies proxies = new Proxies(Map.of("ALL_PROXY", "proxy.test:3128", "no_proxy", exempt));
        assertThat(proxies.proxyFor(URI.create(target)) != null).isEqualTo(proxied);
    }

    @Test
    void theSchemesOwnVariableComesFirstAndLowerCaseBeforeUpper() {
        Proxies proxies = new Proxies(Map.of("https_proxy", "a.test", "HTTPS_PROXY", "b.test", "ALL_PROXY", "c.test"));
        assertThat(proxies.proxyFor(URI.create("https://model.test"))).hasHost("a.test");
        assertThat(proxies.proxyFor(URI.create("http://model.test"))).hasHost("c.test");
    }

    @Test
    void aSocksProxyIsRefusedWithoutItsPassword() {
        Proxies proxies = new Proxies(Map.of("all_proxy", "socks5://me:hunter2@proxy.test"));
        assertThatThrownBy(() -> proxies.proxyFor(URI.create("https://model.test")))
                .hasMessageContaining("ALL_PROXY")
                .hasMessageNotContaining("hunter2");
    }
}
