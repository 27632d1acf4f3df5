package dev.troupe.agent.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.config.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputTest {
    private static final String KEY = "made-up-" + "K".repeat(100);
    private static final Secrets SECRETS = new Secrets(Map.of("OPENAI_API_KEY", KEY), List.of());

    private Site site;

    @BeforeEach
    void createSite(@TempDir Path root) throws IOException {
        site = new Site(root);
    }

    @Test
    void outputAtTheLimitIsWholeAndWritesNoFile() {
        String text = "x".repeat(Site.KEEP_BYTES);

        assertThat(shown(text)).isEqualTo(text);
        assertThat(site.spill).doesNotExist();
    }

    @Test
    void oneByteMoreIsCutAndSaved() {
        String text = "x".repeat(Site.KEEP_BYTES + 1);

        assertThat(shown(text)).contains("All of it is in output/1.txt, which the read and grep tools can open");
        assertThat(site.spill).hasContent(text);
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
            ShellCommand command =
                    new ShellCommand("", List.of(), Map.of(), site.confinement(), 1, false, site.spill, "é.txt", keep);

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
        Capture capture = new Capture();
        capture.add(new byte[] {'a', 0, (byte) 0xff, 'b', (byte) 0xe2});

        assertThat(capture.finish(SECRETS).fit(site.command(""), "")).isEqualTo("a␀\uFFFDb\uFFFD");
    }

    @Test
    void theFileStaysCappedWhenSignsAreLongerThanTheBytes() throws IOException {
        shown("\0".repeat(Capture.END_BYTES));

        assertThat(Files.size(site.spill)).isLessThanOrEqualTo(Output.MOST_SPILL_BYTES);
    }

    @Test
    void aKeyIsRedactedThoughSplitAmongReadsAndColoured() {
        assertThat(shown("<made-", "\033[31mup\033[m-" + "K".repeat(50), "K".repeat(50) + ">"))
                .isEqualTo("<[redacted]>");
    }

    @Test
    void theLongestOutputThatIsSavedWholeHasNoKeyAtItsSeam() throws IOException {
        String half = "x".repeat(Capture.END_BYTES - KEY.length() / 2);

        assertThat(shown(half, KEY, half)).contains("All of it");
        assertThat(Files.readString(site.spill).replace("x", "")).isEqualTo("[redacted]");
    }

    @Test
    void noPartOfAKeyIsLeftAtTheEdgesOfWhatWasNotKept() throws IOException {
        String end = "x".repeat(Capture.END_BYTES - 90);

        assertThat(shown(end, KEY, "middle", KEY, end)).contains("More of its start and end");
        assertThat(Files.readString(site.spill).replace("x", "")).doesNotContain("made", "K");
    }

    @Test
    void aFileThatCannotBeWrittenIsNotNamed() throws IOException {
        Files.createFile(site.spill.getParent());

        assertThat(shown("x".repeat(10_000))).contains("could not be saved").doesNotContain("output/1.txt");
    }

    @Test
    void aHintNamesTheNetworkOnlyIfTheCommandHadNone() {
        Output output = output("curl: (6) Could not resolve host: example.invalid\n");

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
        return output(reads).fit(site.command(""), "");
    }

    private static Output output(String... reads) {
        Capture capture = new Capture();
        for (String read : reads) {
            capture.add(read.getBytes(UTF_8));
        }
        return capture.finish(SECRETS);
    }
}
