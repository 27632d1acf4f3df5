package dev.troupe.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A worktree, a checkout and a folder of saved output, side by side in a temporary folder. */
abstract class FileToolsFixture {
    static final int MAX_BYTES = 32_000;
    static final WriteGuard ALLOW = (path, hash) -> {};

    final SortedSet<String> listed = new TreeSet<>();

    @TempDir
    Path home;

    Path root;
    FileTools tools;

    @BeforeEach
    void layOut() throws IOException {
        root = Files.createDirectory(home.resolve("tree"));
        tools = new FileTools(root, home.resolve("checkout"), home.resolve("output"), () -> List.copyOf(listed));
    }

    Path put(String name, String text) throws IOException {
        return put(name, text.getBytes(UTF_8));
    }

    Path put(String name, byte[] bytes) throws IOException {
        listed.add(name);
        Files.createDirectories(root.resolve(name).getParent());
        return Files.write(root.resolve(name), bytes);
    }

    Path link(String name, Object target) throws IOException {
        listed.add(name);
        return Files.createSymbolicLink(root.resolve(name), Path.of(target.toString()));
    }

    void pipe(String name) throws IOException, InterruptedException {
        listed.add(name);
        assertThat(new ProcessBuilder("mkfifo", root.resolve(name).toString())
                        .start()
                        .waitFor())
                .isZero();
    }

    String saveOutput(String text) throws IOException {
        Files.writeString(Files.createDirectories(home.resolve("output")).resolve("1.txt"), text);
        return FileTools.OUTPUT + "1.txt";
    }

    String read(String path) {
        return tools.read(path, 1, 0, MAX_BYTES).text();
    }

    String grep(String pattern, String path) {
        return tools.grep(pattern, path, MAX_BYTES).text();
    }

    String glob(String pattern, String path) {
        return tools.glob(pattern, path, MAX_BYTES).text();
    }

    FileResult edit(String path, String old, String replacement) {
        return tools.edit(path, old, replacement, false, ALLOW);
    }

    static void assertRefused(ThrowingCallable call, String... parts) {
        assertThatThrownBy(call).isInstanceOf(ToolError.class).hasMessageContainingAll(parts);
    }
}
