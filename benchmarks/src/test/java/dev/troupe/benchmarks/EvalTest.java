package dev.troupe.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.benchmarks.EvalTrial.Mode;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EvalTest {
    private static List<EvalCase> all() throws IOException {
        return EvalCase.all(Path.of("eval"));
    }

    static Stream<Named<EvalCase>> cases() throws IOException {
        return all().stream().filter(test -> test.sourcePackage() == null).map(test -> Named.of(test.name(), test));
    }

    private static boolean passes(Path folder, String script) throws IOException, InterruptedException {
        return new ProcessBuilder("bash", "-ec", script)
                        .directory(folder.toFile())
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor()
                == 0;
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aCheckFailsWithNoWorkAndPassesOnTheSolution(EvalCase test, @TempDir Path folder) throws Exception {
        assumeTrue(passes(folder, "command -v python3"), "needs Python");
        test.writeTo(folder);
        assertThat(passes(folder, test.checkOf("It's done."))).isFalse();
        if (test.isQuestion()) {
            assertThat(passes(folder, test.checkOf(test.request()))).isFalse();
        } else {
            assertThat(passes(folder, test.verify() + "\n" + test.solution() + "\n" + test.verify()))
                    .isTrue();
        }
        assertThat(passes(folder, test.checkOf(test.isQuestion() ? test.solution() : "")))
                .isTrue();
    }

    @Test
    void optionsGoToTroupeAndOtherWordsNameCases() throws IOException {
        Eval eval = Eval.parse(List.of("--model=ollama/m", "trace-bug", "--mode", "single", "--parallel", "1"), all());
        assertThat(eval.cases()).extracting(EvalCase::name).containsExactly("trace-bug");
        assertThat(eval.modes()).containsExactly(Mode.SINGLE);
        assertThat(eval.flags()).containsExactly("--model", "ollama/m", "--parallel", "1");
    }

    @Test
    void aCaseThatDownloadsAPackageRunsOnlyIfItIsNamed() throws IOException {
        assertThat(Eval.parse(List.of("--model=ollama/m"), all()).cases())
                .hasSize(10)
                .allMatch(test -> test.sourcePackage() == null);
        assertThat(Eval.parse(List.of("--model=ollama/m", "add-peek"), all()).cases())
                .extracting(EvalCase::sourcePackage)
                .containsExactly("cachetools==5.5.0");
    }

    @Test
    void theModelMustBeNamed() {
        assertThatThrownBy(() -> Eval.parse(List.of(), all())).hasMessageContaining("--model");
    }

    @Test
    void aSuccessThatFailsItsCheckIsCountedAsFalse() {
        String run = "{\"status\": \"succeeded\", \"usage\": {\"input_tokens\": 900, \"output_tokens\": 5}}";
        List<EvalResult> results = Stream.of(true, false)
                .map(passed -> new EvalResult("a", Mode.SINGLE, Json.parse(run), passed, 3, 400, 2))
                .toList();
        assertThat(EvalResult.totals(Mode.SINGLE, results))
                .isEqualTo("| single | 1 of 2 | 1 | 6 | 800 | 1,800 | 10 | unknown | 4 |");
    }
}
