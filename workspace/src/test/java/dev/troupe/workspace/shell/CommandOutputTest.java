package dev.troupe.workspace.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.config.settings.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandOutputTest {
    private static final String KEY = "made-up-" + "K".repeat(100);
    private static final Secrets SECRETS = new Secrets(Map.of("OPENAI_API_KEY", KEY), List.of());

    private ShellFixture fixture;

    @BeforeEach
    void createEnvironment(@TempDir Path root) throws IOException {
        fixture = new ShellFixture(root);
    }

    @Test
    void outputAtTheLimitIsWholeAndWritesNoFile() {
        String text = "x".repeat(ShellFixture.KEEP_BYTES);

        assertThat(shown(text)).isEqualTo(text);
        assertThat(fixture.spill).doesNotExist();
    }

    @Test
    void oneByteMoreIsCutAndSaved() {
        String text = "x".repeat(ShellFixture.KEEP_BYTES + 1);

        assertThat(shown(text)).contains("All of it is in output/1.txt, which the read and grep tools can open");
        assertThat(fixture.spill).hasContent(text);
    }

    @Test
    void cutsFallBetweenLines() {
        assertThat(shown("a whole line\n".repeat(5_000)).lines().distinct()).hasSize(2);
    }

    @Test
    void anyOutputFitsAnyLimitWithNoBrokenCharacter() {
        Random random = new Random(1);
        String[] pieces = {"a", "é", "€", "😀", "\n", "\0"};
        for (int round = 0; round < 500; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(600), 0, pieces.length).forEach(i -> text.append(pieces[i]));
            int keep = random.nextInt(700);
            ShellCommand command = new ShellCommand(
                    "", List.of(), Map.of(), fixture.folders(), 1, false, fixture.spill, "é.txt", keep);

            String shown = output(text.toString()).fit(command, random.nextBoolean() ? "" : "[a hint]\n");

            assertThat(shown.getBytes(UTF_8).length).isLessThanOrEqualTo(keep);
            assertThat(shown).doesNotContain("\uFFFD");
        }
    }

    @Test
    void escapesAndControlCharactersAreDropped() {
        assertThat(
                        shown(
                                "\033[1;31mred\033[0m \033]8;;file:///a\033\\link\033]8;;\007 \033(Bb\b\t\r\n\033]open\nend\033["))
                .isEqualTo("red link b\t\r\n\nend");
    }

    @Test
    void invalidBytesAndNulsBecomeSigns() {
        OutputCapture capture = new OutputCapture();
        capture.add(new byte[] {'a', 0, (byte) 0xff, 'b', (byte) 0xe2});

        assertThat(capture.finish(SECRETS).fit(fixture.command(""), "")).isEqualTo("a␀\uFFFDb\uFFFD");
    }

    @Test
    void theFileStaysCappedWhenSignsAreLongerThanTheBytes() throws IOException {
        shown("\0".repeat(OutputCapture.END_BYTES));

        assertThat(Files.size(fixture.spill)).isLessThanOrEqualTo(CommandOutput.MAX_SPILL_BYTES);
    }

    @Test
    void aKeyIsRedactedThoughSplitAmongReadsAndColoured() {
        assertThat(shown("<made-", "\033[31mup\033[m-" + "K".repeat(50), "K".repeat(50) + ">"))
                .isEqualTo("<[redacted]>");
    }

    @Test
    void theLongestOutputThatIsSavedWholeHasNoKeyAtItsSeam() throws IOException {
        String half = "x".repeat(OutputCapture.END_BYTES - KEY.length() / 2);

        assertThat(shown(half, KEY, half)).contains("All of it");
        assertThat(Files.readString(fixture.spill).replace("x", "")).isEqualTo("[redacted]");
    }

    @Test
    void noPartOfAKeyIsLeftAtTheEdgesOfWhatWasNotKept() throws IOException {
        String end = "x".repeat(OutputCapture.END_BYTES - 90);

        assertThat(shown(end, KEY, "middle", KEY, end)).contains("More of its start and end");
        assertThat(Files.readString(fixture.spill).replace("x", "")).doesNotContain("made", "K");
    }

    @Test
    void aFileThatCannotBeWrittenIsNotNamed() throws IOException {
        Files.createFile(fixture.spill.getParent());

        assertThat(shown("x".repeat(10_000))).contains("could not be saved").doesNotContain("output/1.txt");
    }

    @Test
    void aHintNamesTheNetworkOnlyIfTheCommandHadNone() {
        CommandOutput output = output("curl: (6) Could not resolve host: example.invalid\n");

        assertThat(SandboxHint.after(output, true, false)).contains("`network: true`");
        assertThat(SandboxHint.after(output, true, true)).isEmpty();
    }

    @Test
    void sourceCodeThatMentionsAnErrorGetsNoHint() {
        assertThat(SandboxHint.after(
                        output("throw new UnknownHostException(\"Read-only file system\");\n"), false, false))
                .isEmpty();
    }

    private String shown(String... reads) {
        return output(reads).fit(fixture.command(""), "");
    }

    private static CommandOutput output(String... reads) {
        OutputCapture capture = new OutputCapture();
        for (String read : reads) {
            capture.add(read.getBytes(UTF_8));
        }
        return capture.finish(SECRETS);
    }
}
