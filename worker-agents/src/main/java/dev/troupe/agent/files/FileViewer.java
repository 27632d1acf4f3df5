package dev.troupe.agent.files;

import dev.troupe.state.event.AgentEvent.ToolFinished.Part;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** The read tool. One pass shows the lines, counts the rest and hashes the bytes that were seen. */
final class FileViewer {
    static final int DEFAULT_LINES = 2000;
    static final int MAX_LINE_CHARACTERS = 2000;
    static final int MAX_FOLDER_ENTRIES = 200;

    private record Shown(String text, Part lines) {}

    private FileViewer() {}

    static FileResult read(ResolvedPath target, int offset, int limit, int maxBytes) throws IOException {
        if (offset < 0 || limit < 0) {
            throw new ToolError("'offset' is the first line to show, from 1, and 'limit' is a number of lines."
                    + " Neither can be negative.");
        }
        if (target.kind() == ResolvedPath.Kind.FOLDER) {
            throw new ToolError(entries(target, maxBytes));
        }
        MessageDigest digest = Hashes.digest("SHA-256");
        Shown shown;
        try (InputStream in = target.isSavedOutput() ? target.open() : new DigestInputStream(target.open(), digest)) {
            LineReader lines = LineReader.open(in, target.isSavedOutput());
            if (lines == null) {
                throw target.binary();
            }
            shown = show(
                    target, lines, Math.max(1, offset), new ResultPage(maxBytes, limit == 0 ? DEFAULT_LINES : limit));
        }
        String hash = HexFormat.of().formatHex(digest.digest());
        return target.isSavedOutput()
                ? FileResult.of(shown.text())
                : new FileResult(shown.text(), target.name(), hash, hash, shown.lines());
    }

    private static Shown show(ResolvedPath target, LineReader lines, int first, ResultPage page) throws IOException {
        boolean clipped = false;
        while (lines.advance()) {
            if (lines.number() >= first && lines.startsLine() && !page.isFull()) {
                String line = lines.text();
                boolean added = page.add(lines.number() + "\t" + ResultPage.around(line, 0, MAX_LINE_CHARACTERS));
                clipped |= added && line.length() > MAX_LINE_CHARACTERS;
            }
        }
        if (lines.number() == 0) {
            return new Shown(page.finish("The file is empty."), new Part(1, 0, 0, false, false));
        }
        if (first > lines.number()) {
            throw new ToolError(target.label() + " has " + Text.count(lines.number(), "line")
                    + ". Give an offset from 1 to " + lines.number() + ".");
        }
        StringBuilder footer = new StringBuilder();
        long next = (long) first + page.lines();
        if (next <= lines.number()) {
            footer.append(Text.count(lines.number() - next + 1, "more line") + ": read with offset=" + next + ". ");
        }
        if (clipped || page.isCut()) {
            footer.append("Long lines are cut at …: grep shows the part around a match. ");
        }
        return new Shown(
                page.finish(footer.toString()),
                new Part(first, next - 1, lines.number(), clipped || page.isCut(), false));
    }

    private static String entries(ResolvedPath folder, int maxBytes) throws IOException {
        List<String> names;
        try (Stream<Path> entries = Files.list(folder.file())) {
            names = entries.filter(
                            entry -> !PathResolver.isGit(entry.getFileName().toString()))
                    .map(entry ->
                            entry.getFileName() + (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS) ? "/" : ""))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw new IOException("the folder cannot be listed", e);
        }
        ResultPage page = new ResultPage(maxBytes, MAX_FOLDER_ENTRIES + 1);
        page.add(folder.label() + (names.isEmpty() ? " is an empty folder." : " is a folder. Read one of its files:"));
        names.forEach(page::add);
        int left = names.size() + 1 - page.lines();
        return page.finish(left > 0 ? Text.number(left) + " more left out. Use glob to find one." : "");
    }
}
