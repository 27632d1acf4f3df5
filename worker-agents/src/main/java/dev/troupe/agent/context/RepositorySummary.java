package dev.troupe.agent.context;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.JGitRevision;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.Revision;
import dev.troupe.workspace.git.UserCheckout;
import dev.troupe.workspace.shell.InstalledTools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * What every agent is told of the repository at the run's start. Each part is bounded, however large the
 * repository.
 */
public final class RepositorySummary {
    private static final int COMMITS = 5;
    private static final int LAYOUT_ENTRIES = 40;
    private static final int README_CHARACTERS = 800;
    private static final Pattern README = Pattern.compile("(?i)readme(\\.(md|markdown|rst|txt|adoc))?");

    private static final Pattern AUXILIARY =
            Pattern.compile("(?i)(^|/)(tests?|testdata|fixtures|docs?|examples?|vendor|third.party)/");
    private static final Pattern INSTALLATION = Pattern.compile("(?ims)^(#+ *)?install(ation|ing)?$.*");

    private static final Pattern DECORATION =
            Pattern.compile("\\s*(\\[?!\\[|</?(a|img|p|div|picture|source|br)\\b|\\.\\. (\\S+ )?image::"
                    + "|:(target|alt|width|align):|[=~-]{4,}$|\\[[^]]+]: +http|(\\|\\w[^|]*\\|_? *+){1,20}$)");

    private RepositorySummary() {}

    /** @param included whether {@code base} holds the checkout's uncommitted changes */
    public static String of(Repository repository, String base, UserCheckout.Status status, boolean included) {
        String head = "Branch: " + requireNonNullElse(status.branch(), "none (detached HEAD)") + "\nStatus: "
                + describe(status, included) + "\n" + InstalledTools.describe(repository.environment());
        try (JGitRevision revision = new JGitRevision(repository, base)) {
            return head + describe(revision);
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(RepositorySummary.class)
                    .info("JGit cannot read this repository, so git does: {}", e.toString());
            return head + describe(new GitRevision(repository, base));
        }
    }

    private static String describe(UserCheckout.Status status, boolean included) {
        if (status.changed().isEmpty()) {
            return "clean";
        }
        return included
                ? "your files include the user's uncommitted changes: "
                        + Text.some(status.changed().stream().map(String::strip).toList(), 10)
                : "the user has uncommitted changes, which your files do not include";
    }

    private static String describe(Revision revision) {
        List<Revision.Item> items = revision.items();
        Instructions instructions = new Instructions(revision, items);
        StringBuilder text = new StringBuilder("Recent commits:\n");
        revision.subjects(COMMITS)
                .forEach(subject ->
                        text.append("- ").append(Text.line(subject, 100)).append('\n'));
        text.append("Layout (")
                .append(Text.count(items.size(), "file"))
                .append(items.stream().anyMatch(item -> item.path().startsWith(".")) ? ", dotfiles not listed" : "")
                .append("): ")
                .append(layout(items))
                .append('\n');
        text.append(instructions.forFolder("")).append(instructions.skills());
        items.stream()
                .filter(item -> item.isFile() && README.matcher(item.path()).matches())
                .findFirst()
                .ifPresent(readme -> text.append("\n## Start of ")
                        .append(readme.path())
                        .append('\n')
                        .append(Text.clip(prose(Instructions.textOf(revision, readme)), README_CHARACTERS))
                        .append('\n'));
        return text.toString();
    }

    /** Many READMEs open with enough badges and logos to fill the excerpt, and go on with how to install a release. */
    private static String prose(String readme) {
        return INSTALLATION
                .matcher(readme)
                .replaceFirst("")
                .lines()
                .filter(line -> !DECORATION.matcher(line).lookingAt())
                .collect(joining("\n"))
                .replaceAll("\n{3,}", "\n\n")
                .strip();
    }

    /**
     * Lists the top level, and expands the largest folders while there is room, those of the source first. A folder that holds only a folder
     * is joined with it.
     */
    private static String layout(List<Revision.Item> items) {
        Map<String, List<String>> entries = children(
                "",
                items.stream()
                        .map(Revision.Item::path)
                        .filter(path -> !path.startsWith(".") && !path.contains("/."))
                        .toList());
        Set<String> tried = new HashSet<>();
        while (true) {
            Optional<String> largest = entries.keySet().stream()
                    .filter(name -> name.endsWith("/") && !tried.contains(name))
                    .max(Comparator.comparing(
                                    (String name) -> !AUXILIARY.matcher(name).find())
                            .thenComparingInt(
                                    name -> requireNonNull(entries.get(name)).size()));
            if (largest.isEmpty() || entries.size() > LAYOUT_ENTRIES) {
                break;
            }
            tried.add(largest.get());
            Map<String, List<String>> inner = children(largest.get(), requireNonNull(entries.get(largest.get())));
            if (entries.size() + inner.size() - 1 <= LAYOUT_ENTRIES) {
                entries.remove(largest.get());
                entries.putAll(inner);
            }
        }
        return Text.some(
                entries.entrySet().stream()
                        .sorted(Comparator.comparing(entry -> !entry.getKey().endsWith("/")))
                        .map(entry -> Text.line(entry.getKey(), 120)
                                + (entry.getKey().endsWith("/")
                                        ? " (" + entry.getValue().size() + ")"
                                        : ""))
                        .toList(),
                LAYOUT_ENTRIES);
    }

    private static Map<String, List<String>> children(String folder, List<String> paths) {
        Map<String, List<String>> children = new TreeMap<>();
        for (String path : paths) {
            int slash = path.indexOf('/', folder.length());
            children.computeIfAbsent(slash < 0 ? path : path.substring(0, slash + 1), name -> new ArrayList<>())
                    .add(path);
        }
        return children;
    }
}
