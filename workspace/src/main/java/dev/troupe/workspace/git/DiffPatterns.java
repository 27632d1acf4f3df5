package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.troupe.support.io.Hashes;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.DiffPattern.Kind;
import dev.troupe.workspace.git.DiffPattern.Line;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Groups the changed lines that remove and add the same tokens, so that a reader sees one example of each change. It
 * reads git's patch as a stream, and keeps only one hunk, and for each pattern one example and its {@link UnusualLines}.
 */
public final class DiffPatterns {
    private static final int MAX_EXAMPLE_CHARACTERS = 300;
    private static final int MAX_LINES_AHEAD = 8;
    private static final double MIN_LIKENESS = 0.4;
    private static final String NO_MODE = "000000";
    private static final String NO_NEWLINE = " [no newline at the end]";

    private record ChangedFile(String oldMode, String newMode, char status, String from, String path) {}

    private record Key(Kind kind, String signature) {}

    private static final class Group {
        private final Line first;
        private final List<Integer> firstNeighbours;
        private final List<String> files = new ArrayList<>(1);
        private int lines;

        /** It is made at the second changed line, since a large change may have very many patterns of one line. */
        private @Nullable UnusualLines unusual;

        Group(Line first, List<Integer> firstNeighbours) {
            this.first = first;
            this.firstNeighbours = firstNeighbours;
        }

        void addLater(String path, String before, String after, List<Integer> neighbours) {
            if (unusual == null) {
                unusual = new UnusualLines();
                unusual.add(firstNeighbours, () -> first);
            }
            unusual.add(neighbours, () -> shown(path, before, after));
        }

        DiffPattern toPattern(Kind kind) {
            UnusualLines.Result found = unusual == null ? new UnusualLines.Result(first, List.of(), 0) : unusual.find();
            return new DiffPattern(
                    kind,
                    lines,
                    files.stream().distinct().toList(),
                    found.usual().before(),
                    found.usual().after(),
                    found.lines(),
                    found.leftOut());
        }

        static Line shown(String path, String before, String after) {
            int difference = Math.max(0, Arrays.mismatch(before.toCharArray(), after.toCharArray()));
            return new Line(
                    path,
                    excerpt(withLineEnd(before, after), difference),
                    excerpt(withLineEnd(after, before), difference));
        }

        /** A carriage return is spelled out if the other line lacks it, and is otherwise left out. */
        private static String withLineEnd(String line, String other) {
            String mark = other.isEmpty() || other.endsWith("\r") ? "" : "\\r";
            return line.endsWith("\r") ? line.substring(0, line.length() - 1) + mark : line;
        }

        /** A long line is shown from just before its first difference. */
        private static String excerpt(String line, int difference) {
            int start = difference > MAX_EXAMPLE_CHARACTERS / 2 ? difference - MAX_EXAMPLE_CHARACTERS / 4 : 0;
            return Text.clip(start == 0 ? line : "…" + line.substring(start), MAX_EXAMPLE_CHARACTERS);
        }
    }

    private final Predicate<String> wanted;
    private final Map<Key, Group> groups = new LinkedHashMap<>();
    private final Deque<ChangedFile> waiting = new ArrayDeque<>();
    private final List<String> removed = new ArrayList<>();
    private final List<String> added = new ArrayList<>();
    private ChangedFile file = new ChangedFile("", "", 'M', "", "");
    private boolean inHunk;
    private boolean oldLacksNewline;
    private boolean newLacksNewline;

    private DiffPatterns(Predicate<String> wanted) {
        this.wanted = wanted;
    }

    /** Returns the patterns between two commits, commonest first. */
    public static List<DiffPattern> of(Repository repository, String from, String to) {
        return of(repository, DiffSelection.of(from, to));
    }

    public static List<DiffPattern> of(Repository repository, DiffSelection selection) {
        return of(repository, selection, path -> true);
    }

    /** @param wanted tests each file's path, for lists of files that are too long to be pathspecs */
    public static List<DiffPattern> of(Repository repository, DiffSelection selection, Predicate<String> wanted) {
        return selection.read(repository.git(), new DiffPatterns(wanted)::read, "-z", "--raw", "--patch", "-U0");
    }

    /** For each pair of commits, git lists the files with NUL between the fields, and then gives their patches. */
    private List<DiffPattern> read(InputStream output) throws IOException {
        Reader reader = new BufferedReader(new InputStreamReader(output, ISO_8859_1));
        for (int first = reader.read(); first >= 0; first = reader.read()) {
            if (first == ':') {
                listed(reader);
            } else if (first != 0 && first != '\n') {
                patchLine((char) first, EscapedBytes.shown(upTo('\n', reader)));
            }
        }
        endHunk();
        return groups.entrySet().stream()
                .map(entry -> entry.getValue().toPattern(entry.getKey().kind()))
                .sorted(Comparator.comparingInt(DiffPattern::count).reversed())
                .toList();
    }

    private static String upTo(char end, Reader reader) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int next = reader.read(); next >= 0 && next != end; next = reader.read()) {
            text.append((char) next);
        }
        return text.toString();
    }

    private void listed(Reader reader) throws IOException {
        String[] fields = upTo('\0', reader).split(" ", -1);
        char status = fields[4].charAt(0);
        String from = EscapedBytes.decoded(upTo('\0', reader));
        String path = status == 'R' ? EscapedBytes.decoded(upTo('\0', reader)) : from;
        if (status == 'T') {
            // A file that became a link, or the reverse, has two patches.
            waiting.add(new ChangedFile(fields[0], NO_MODE, 'M', from, path));
        }
        waiting.add(new ChangedFile(fields[0], fields[1], status, from, path));
    }

    private void patchLine(char first, String rest) {
        if (inHunk && (first == '-' || first == '+')) {
            if (file.status() == 'D') {
                count(Kind.DELETED, "", 1, "", "");
            } else {
                (first == '-' ? removed : added).add(rest);
            }
        } else if (inHunk && first == '\\') {
            // Git's note is about the line before it, and a hunk has its removed lines first.
            oldLacksNewline |= added.isEmpty();
            newLacksNewline |= !added.isEmpty();
        } else if (first == '@') {
            endHunk();
            inHunk = true;
        } else if (first == 'd' && rest.startsWith("iff --git ")) {
            endHunk();
            startFile(waiting.remove());
        } else if (first == 'B' && file.status() != 'D') {
            count(Kind.BINARY, "", 0, "", "");
        } else if (first == 'i' && rest.matches("ndex 0+\\.\\.(e69de29|473a0f4).*")) {
            // These are the ids of the empty file, with SHA-1 and with SHA-256.
            count(Kind.EMPTY, "", 0, "", "");
        }
    }

    private void startFile(ChangedFile next) {
        file = next;
        inHunk = false;
        if (file.status() == 'D') {
            count(Kind.DELETED, "", 0, "", "");
        } else if (file.status() == 'R') {
            count(Kind.RENAMED, LineEdit.signature(file.from(), file.path()), 0, file.from(), file.path());
        }
        if (!file.oldMode().equals(file.newMode())
                && !List.of(file.oldMode(), file.newMode()).contains(NO_MODE)) {
            count(Kind.MODE, file.oldMode() + file.newMode(), 0, file.oldMode(), file.newMode());
        }
    }

    /** Pairs each removed line with the added line that took its place, if there is one. */
    private void endHunk() {
        int next = 0;
        for (int i = 0; i < removed.size(); i++) {
            String line = removed.get(i);
            int partner = removed.size() == added.size() ? i : partnerOf(i, next);
            if (partner < 0) {
                count(Kind.REMOVED, line.strip(), 1, line, "");
            } else {
                added.subList(next, partner).forEach(this::countAdded);
                countChanged(i, partner);
                next = partner + 1;
            }
        }
        added.subList(next, added.size()).forEach(this::countAdded);
        removed.clear();
        added.clear();
        oldLacksNewline = false;
        newLacksNewline = false;
    }

    /** A missing final newline is spelled out if only one of the two lines lacks it. */
    private void countChanged(int inRemoved, int inAdded) {
        boolean oldLacks = oldLacksNewline && inRemoved == removed.size() - 1;
        boolean newLacks = newLacksNewline && inAdded == added.size() - 1;
        String before = removed.get(inRemoved) + (oldLacks && !newLacks ? NO_NEWLINE : "");
        String after = added.get(inAdded) + (newLacks && !oldLacks ? NO_NEWLINE : "");
        LineEdit.Comparison edit = LineEdit.compare(before, after);
        count(Kind.CHANGED, edit.signature(), 1, before, after, edit.neighbours());
    }

    /** Returns the added line that is most like a removed one, or -1 if none is or it suits the next removed line better. */
    private int partnerOf(int index, int firstFree) {
        int best = -1;
        double bestLikeness = MIN_LIKENESS;
        for (int i = firstFree; i < Math.min(added.size(), firstFree + MAX_LINES_AHEAD); i++) {
            double likeness = LineEdit.likeness(removed.get(index), added.get(i));
            if (likeness > bestLikeness) {
                best = i;
                bestLikeness = likeness;
            }
        }
        boolean taken = best >= 0
                && removed.size() - index > added.size() - firstFree
                && index + 1 < removed.size()
                && LineEdit.likeness(removed.get(index + 1), added.get(best)) > bestLikeness;
        return taken ? -1 : best;
    }

    private void countAdded(String line) {
        count(Kind.ADDED, line.strip(), 1, "", line);
    }

    private void count(Kind kind, String signature, int lines, String before, String after) {
        count(kind, signature, lines, before, after, List.of());
    }

    private void count(Kind kind, String signature, int lines, String before, String after, List<Integer> neighbours) {
        if (!wanted.test(file.path())) {
            return;
        }
        Key key =
                new Key(kind, signature.length() > MAX_EXAMPLE_CHARACTERS ? Hashes.shortOf(signature, 32) : signature);
        Group group =
                groups.computeIfAbsent(key, unused -> new Group(Group.shown(file.path(), before, after), neighbours));
        if (kind == Kind.CHANGED && group.lines > 0) {
            group.addLater(file.path(), before, after, neighbours);
        }
        group.lines += lines;
        if (group.files.isEmpty() || !group.files.get(group.files.size() - 1).equals(file.path())) {
            group.files.add(file.path());
        }
    }
}
