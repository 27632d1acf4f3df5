package dev.troupe.config.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.Documents;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelCatalogueTest {
    private static final String SONNET = "anthropic/claude-sonnet-5-6";

    private final ModelCatalogue catalogue = ModelCatalogue.builtIn();

    @Test
    void everyDefaultModelButTheRoutersIsKnown() {
        for (Provider provider : Provider.values()) {
            if (provider.defaultId != null && provider != Provider.OPENROUTER) {
                assertThat(catalogue
                                .info(provider.label() + "/" + provider.defaultId)
                                .priced())
                        .isTrue();
            }
        }
    }

    @Test
    void cachedAndWrittenTokensHaveTheirOwnPrices() {
        assertThat(catalogue.info(SONNET).cost(600_000, 200_000, 100_000, 10_000))
                .isCloseTo(0.6 + 0.04 + 0.25 + 0.1, within(1e-9));
    }

    @Test
    void theLongTierStartsOneTokenAboveItsEdge() {
        ModelInfo haiku = catalogue.info("anthropic/claude-haiku-5-5");
        assertThat(haiku.cost(100_000, 0, 0, 1000)).isCloseTo(0.0105, within(1e-9));
        assertThat(haiku.cost(100_001, 0, 0, 1000)).isCloseTo(0.0525, within(1e-6));
    }

    @Test
    void noCallCostsMoreThanWasReserved() {
        Random random = new Random(1);
        for (String model : List.of(SONNET, "anthropic/claude-haiku-5-5", "openai/gpt-6.2-sol")) {
            ModelInfo info = catalogue.info(model);
            for (int i = 0; i < 500; i++) {
                int reserved = 1 + random.nextInt(400_000);
                int input = 1 + random.nextInt(reserved);
                int cached = random.nextInt(input);
                assertThat(info.cost(input, cached, random.nextInt(input - cached), 500))
                        .isLessThanOrEqualTo(info.maxCost(reserved, 500));
            }
        }
    }

    @Test
    void anUnknownModelIsUnpricedAndALocalOneIsFree() {
        ModelInfo unknown = catalogue.info("compatible/x");
        assertThat(unknown).isEqualTo(new ModelInfo(0, 8192, null));
        assertThat(unknown.cost(1, 0, 0, 1)).isNull();
        assertThat(unknown.maxCost(1, 1)).isZero();
        assertThat(catalogue.info("ollama/qwen3:8b").cost(9, 0, 0, 9)).isZero();
    }

    @Test
    void aDatedSnapshotCountsAsItsFamily() {
        assertThat(catalogue.info("anthropic/claude-haiku-4-5-20251001").window())
                .isEqualTo(200_000);
    }

    @Test
    void anOverrideKeepsWhatItDoesNotName() {
        assertThat(with(SONNET + ": {window: 1024}").info(SONNET))
                .isEqualTo(new ModelInfo(1024, 128_000, catalogue.info(SONNET).prices()));
        assertThat(with(SONNET + ": {cache-read: 0.1}").info(SONNET).cost(2_000_000, 1_000_000, 0, 0))
                .isCloseTo(2.1, within(1e-9));
        assertThat(catalogue.with(DocumentNode.scalar("none", null)).info(SONNET))
                .isEqualTo(catalogue.info(SONNET));
    }

    @Test
    void aNewPriceListReplacesTheCachePricesToo() {
        assertThat(with(SONNET + ": {input: 0, output: 0}").info(SONNET).maxCost(1000, 1000))
                .isZero();
        assertThat(with("compatible/x: {input: 1, output: 2}")
                        .info("compatible/x")
                        .cost(1_000_000, 500, 0, 1_000_000))
                .isEqualTo(3.0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            compatible/x: {input: 1}            | Give both
            compatible/x: {windw: 9000}         | Did you mean 'window'
            compatible/x: {window: 1023}        | from 1024
            compatible/x: {window: 100000001}   | 100,000,000
            compatible/x: {max-output: 15}      | from 16
            compatible/x: {slots: 0}            | from 1 to
            compatible/x: {slots: 10001}        | 10,000
            ollama/x: {input: -1}               | dollars
            qwen: {window: 9000}                | PROVIDER/ID
            """)
    void aBadOverrideNamesItsLine(String yaml, String cure) {
        assertThatThrownBy(() -> with(yaml))
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll("config.yaml, line 1", cure);
    }

    @Test
    void aLocalServerHasOneSlotUnlessTheUserKnowsBetter() {
        assertThat(with("ollama/x: {window: 9000}").info("ollama/x").slots()).isEqualTo(1);
        assertThat(with("llamacpp/x: {slots: 4}").info("llamacpp/x").slots()).isEqualTo(4);
    }

    private ModelCatalogue with(String yaml) {
        return catalogue.with(Documents.parse(yaml.getBytes(UTF_8), "config.yaml"));
    }
}
