package dev.troupe.state.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Another JVM, which runs a class of these tests. A test talks to it in lines, over standard input and output. */
public final class Child implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;

    private Child(Process process) {
        this.process = process;
        this.output = process.inputReader(UTF_8);
    }

    public static Child start(Class<?> main, Object... arguments) {
        return start(List.of(), List.of(), main, arguments);
    }

    /** @param wrapper a command that ends by running its arguments */
    public static Child start(List<String> wrapper, List<String> jvmOptions, Class<?> main, Object... arguments) {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dtroupe.native=" + System.getProperty("troupe.native", "target/native"),
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(jvmOptions);
        command.add(main.getName());
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        try {
            return new Child(new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void tell(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** The next line, or null once the child has ended. */
    public String hear() throws IOException {
        return output.readLine();
    }

    public String ask(String line) throws IOException {
        tell(line);
        return hear();
    }

    /** Sends SIGKILL and waits. What the child had printed can still be read. */
    public void kill() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    @Override
    public void close() {
        kill();
        process.destroy();
    }
}
