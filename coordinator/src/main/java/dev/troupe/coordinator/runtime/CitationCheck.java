package dev.troupe.coordinator.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.files.TextFile;
import dev.troupe.config.settings.Secrets;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.event.RunEvent.AnswerCited;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.Revision;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds each {@code path:line} in an answer, and checks it against the tree that was investigated. */
final class CitationCheck {
    private static final int MAX_PATH_CHARACTERS = 400;
    private static final int MAX_TEXT_CHARACTERS = 300;
    private static final Pattern LINE = Pattern.compile("(?<=[^\\s:]):(\\d{1,9})(?:[-–](\\d{1,9}))?(?![\\p{L}\\d])");
    private static final Pattern LAST_WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}_./@+$#~-]+$");
    /** A word that is no file of the tree still counts as a citation if it looks like a file and not like a host. */
    private static final Pattern FILE_LIKE =
            Pattern.compile(".*/.*\\p{L}.*|.*\\.(?!(com|org|net|io|dev|local|internal|test|example)$)\\p{L}\\w{0,9}");

    private record Mention(String path, int line, int lastLine) {}

    private CitationCheck() {}

    static AnswerCited check(Repository repository, Secrets secrets, Job.Cite job) {
        GitRevision revision = new GitRevision(repository, job.commit());
        Map<String, Revision.Item> files = new HashMap<>();
        revision.items().stream().filter(Revision.Item::isFile).forEach(item -> files.put(item.path(), item));
        Set<Mention> mentions = mentions(job.answer().replace(repository.checkout() + "/", ""), files.keySet());
        Map<Mention, String> texts = new HashMap<>();
        revision.forEach(
                mentions.stream()
                        .map(mention -> files.get(mention.path()))
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList(),
                (item, content) -> {
                    List<String> lines = requireNonNullElse(TextFile.textOf(content), "")
                            .lines()
                            .toList();
                    for (Mention mention : mentions) {
                        if (mention.path().equals(item.path())
                                && mention.line() >= 1
                                && mention.lastLine() <= lines.size()) {
                            String line = secrets.redact(lines.get(mention.line() - 1));
                            texts.put(mention, Text.clip(line.strip(), MAX_TEXT_CHARACTERS));
                        }
                    }
                });
        return new AnswerCited(mentions.stream()
                .map(mention -> new AnswerCited.Citation(
                        mention.path(), mention.line(), texts.containsKey(mention), texts.get(mention)))
                .distinct()
                .toList());
    }

    private static Set<Mention> mentions(String answer, Set<String> files) {
        Set<Mention> mentions = new LinkedHashSet<>();
        for (Matcher number = LINE.matcher(answer); number.find(); ) {
            String before = answer.substring(
                    Math.max(answer.lastIndexOf('\n', number.start()) + 1, number.start() - MAX_PATH_CHARACTERS),
                    number.start());
            String path = pathAtEnd(before.replaceFirst("[`*\"']+$", ""), files);
            int line = Integer.parseInt(number.group(1));
            if (path != null) {
                mentions.add(new Mention(
                        path,
                        line,
                        number.group(2) == null ? line : Math.max(line, Integer.parseInt(number.group(2)))));
            }
        }
        return mentions;
    }

    /** A real path may hold spaces and brackets, so the longest ending that is a file of the tree wins. */
    private static @Nullable String pathAtEnd(String text, Set<String> files) {
        Matcher word = LAST_WORD.matcher(text);
        if (!word.find() || (word.group().startsWith("//") && text.contains("://"))) {
            return null;
        }
        for (int start = 0; start <= word.start(); start++) {
            String candidate = text.substring(start).replaceFirst("^\\./", "");
            if ((start == 0 || !Character.isLetterOrDigit(text.charAt(start - 1))) && files.contains(candidate)) {
                return candidate;
            }
        }
        String path = word.group().replaceFirst("^\\./", "");
        List<String> sameEnding = files.stream()
                .filter(file -> file.endsWith("/" + path))
                .limit(2)
                .toList();
        if (sameEnding.size() == 1) {
            return sameEnding.get(0);
        }
        return FILE_LIKE.matcher(path).matches() ? path : null;
    }
}
