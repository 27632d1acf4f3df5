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
    void everyDefaultModelIsKnown() {
        for (Provider provider : Provider.values()) {
            if (provider.defaultId != null) {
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
        assertThat(List.of(unknown.window(), unknown.maxOutput())).containsExactly(0, 8192);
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
            openai/gpt-*: {slots: 1}            | openai/*
            openai/*: {effort: extreme}         | xhigh
            openai/*: {headers: {Host: a}}      | cannot be set
            openai/*: {body: {max_tokens: 9}}   | max-output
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            anthropic/claude-opus-4-8                              | 5
            openai/gpt-6.1-sol                                     | 2
            openrouter/anthropic/claude-sonnet-5.5                 | 2
            openrouter/google/gemini-3.8-flash                     | 1.5
            openrouter/openai/gpt-6.2-sol                          | 2
            anthropic/global.anthropic.claude-sonnet-5-5           | 2
            anthropic/anthropic.claude-sonnet-5-5                  | 2.2
            anthropic/us.anthropic.claude-haiku-4-5-20251001-v1:0  | 1.1
            """)
    void resellersIdsHaveTheVendorsPrices(String model, double perMillion) {
        assertThat(catalogue.info(model).cost(1000, 0, 0, 0)).isCloseTo(perMillion / 1000, within(1e-9));
    }

    @Test
    void aModelsOwnEntryOutranksItsProvidersInEitherOrder() {
        ModelCatalogue changed = with(SONNET + ": {effort: max}\nanthropic/*: {effort: low, max-output: 5000}");
        assertThat(changed.info(SONNET).effort()).isEqualTo(Effort.MAX);
        assertThat(changed.info(SONNET).maxOutput()).isEqualTo(5000);
        assertThat(changed.info(SONNET).prices())
                .isEqualTo(catalogue.info(SONNET).prices());
        assertThat(changed.info("anthropic/new").effort()).isEqualTo(Effort.LOW);
        assertThat(changed.withEffort(Effort.HIGH, false).info(SONNET).effort()).isEqualTo(Effort.MAX);
        assertThat(changed.withEffort(Effort.HIGH, true).info(SONNET).effort()).isEqualTo(Effort.HIGH);
        assertThat(changed.withEffort(Effort.HIGH, false).info("ollama/x").effort())
                .isEqualTo(Effort.HIGH);
    }

    @Test
    void theLongCacheCostsTwiceTheInputToWrite() {
        ModelInfo info = catalogue.info(SONNET).withLongCache(true);
        assertThat(info.cost(1_000_000, 0, 1_000_000, 0)).isEqualTo(4.0);
        assertThat(info.maxCost(1_000_000, 0)).isEqualTo(4.0);
    }

    @Test
    void reportedCostsStopAModelWithNoPrices() {
        assertThat(catalogue.info("openrouter/x/y").affordableOutput(10, 500, 0.01))
                .isEqualTo(500);
        assertThat(catalogue.info("openrouter/x/y").affordableOutput(10, 500, -3))
                .isNegative();
        assertThat(catalogue.info("ollama/y").affordableOutput(10, 500, -3)).isEqualTo(500);
    }

    private ModelCatalogue with(String yaml) {
        return catalogue.with(Documents.parse(yaml.getBytes(UTF_8), "config.yaml"));
    }
}
