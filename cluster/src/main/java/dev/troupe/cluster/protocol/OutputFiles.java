package dev.troupe.cluster.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.agent.files.FileTools;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.cluster.protocol.Message.OfferedFile;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Transfers the files that keep a command's long output. An event refers to such a file, and its agent may want to read
 * it on any node.
 */
public final class OutputFiles {
    private static final Pattern NAME = Pattern.compile("[0-9a-f]{10}\\.txt");
    private static final Pattern MENTION = Pattern.compile(Pattern.quote(FileTools.OUTPUT) + "(" + NAME + ")");

    private OutputFiles() {}

    public static Set<String> namedIn(List<SerializedEntry> entries) {
        return entries.stream()
                .flatMap(entry -> MENTION.matcher(entry.data()).results())
                .map(match -> match.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public static Optional<OfferedFile> offer(FileTransfer fileTransfer, Path folder, String name) throws IOException {
        Path file = fileOf(folder, name);
        return Files.isRegularFile(file)
                ? Optional.of(fileTransfer.offer(copy -> Files.copy(file, copy)))
                : Optional.empty();
    }

    public static void receive(FileTransfer fileTransfer, OfferedFile offered, RunResources resources, String name)
            throws IOException {
        Path target = fileOf(Files.createDirectories(resources.run().output()), name);
        fileTransfer.receive(offered, file -> {
            Files.writeString(file, resources.secrets().redact(new String(Files.readAllBytes(file), UTF_8)));
            Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
        });
    }

    private static Path fileOf(Path folder, String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("not the name of an output: " + Text.line(name, 80));
        }
        return folder.resolve(name);
    }
}
