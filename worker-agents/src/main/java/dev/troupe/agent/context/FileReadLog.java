package dev.troupe.agent.context;

import dev.troupe.agent.tool.Tool;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.ContextMasked;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.DelegationAnswered;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.AgentEvent.ToolFinished.Part;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * How much of each file an agent has seen. An agent that overwrote a file after seeing only a part would lose the rest.
 *
 * @param excerpts the paths, as typed, of files that a command printed in part
 * @param outputs what its commands and searches have printed since its context was last reduced
 * @param command the {@code bash} call under way
 * @param sawRedaction whether it was shown the mark that stands for a secret
 */
public record FileReadLog(
        PMap<String, Coverage> files,
        PSet<String> excerpts,
        PSet<String> outputs,
        String command,
        boolean sawRedaction) {
    public static final FileReadLog NONE =
            new FileReadLog(HashTreePMap.empty(), HashTreePSet.empty(), HashTreePSet.empty(), "", false);

    private static final Pattern PIPELINE_END = Pattern.compile("[;&\\n]|\\|\\|");

    /** A program that prints files, with its operands up to a pipe or a redirection. */
    private static final Pattern PRINTS = Pattern.compile("\\s*(?:cat|nl|head|tail|less|more|sed\\s+-n)\\s([^|>]*)");

    private static final Pattern SHOWS_PART = Pattern.compile("\\b(head|tail)\\b|\\bsed\\s+-n");
    private static final Pattern WORD_BREAK = Pattern.compile("[\\s;|&<>'\"`]+");

    /** A file this small, such as a version file, may be replaced unread. */
    private static final int MAX_TINY_LINES = 5;

    private static final int MAX_TINY_CHARACTERS = 500;
    private static final int MAX_UNSEEN_LINES = 100;

    /** How the notice of a cut in a command's output starts. */
    private static final String CUT = "[… ";

    /**
     * @param hash the hash of the file's content when it was seen
     * @param pages the parts that the agent was shown with nothing cut or redacted
     */
    record Coverage(String hash, PVector<Part> pages, boolean whole) {
        static Coverage of(String hash, boolean whole) {
            return new Coverage(hash, TreePVector.empty(), whole);
        }

        Coverage plus(Part page) {
            if (whole || page.cut() || page.redacted()) {
                return this;
            }
            PVector<Part> all = pages.plus(page);
            long reached = 0;
            for (Part part :
                    all.stream().sorted(Comparator.comparingLong(Part::first)).toList()) {
                reached = part.first() <= reached + 1 ? Math.max(reached, part.last()) : reached;
            }
            return new Coverage(hash, all, reached >= page.total());
        }
    }

    /**
     * Whether replacing a file's text could lose lines that the agent has not seen. There are too many ways to see a
     * part of a file to know them all, so an agent may shorten only a file that it is known to have seen whole.
     *
     * @param hash that of the file, by which it is known under a new name too
     * @param brief what the agent was first told, which may show files
     */
    public boolean wouldLose(String path, String hash, String content, String replacement, String brief) {
        List<Coverage> known =
                files.values().stream().filter(file -> file.hash().equals(hash)).toList();
        String text = content.replace("\r\n", "\n").strip();
        if (known.stream().anyMatch(Coverage::whole)
                || outputs.stream().anyMatch(output -> output.contains(text))
                || brief.contains(text)) {
            return false;
        }
        boolean tiny = text.length() <= MAX_TINY_CHARACTERS && text.lines().count() <= MAX_TINY_LINES;
        boolean shorter =
                replacement.strip().lines().count() < text.lines().count() || 2 * replacement.length() < text.length();
        return !known.isEmpty() || isPartial(path, hash) || (shorter && !tiny && mayHaveSeenPartOf(text));
    }

    /** An agent that replaces a short file of which it has seen no line means to replace all of it. */
    private boolean mayHaveSeenPartOf(String text) {
        return text.lines().count() > MAX_UNSEEN_LINES
                || text.lines()
                        .map(String::strip)
                        .filter(line -> line.length() > 1)
                        .anyMatch(line -> outputs.stream().anyMatch(output -> output.contains(line)));
    }

    /** Whether it has seen some of this file, and not all of it as it is now. */
    private boolean isPartial(String path, String hash) {
        Coverage known = files.get(path);
        if (known != null) {
            return !known.whole() || (!known.hash().equals(hash) && isExcerpted(path));
        }
        return isExcerpted(path);
    }

    private boolean isExcerpted(String path) {
        return excerpts.stream().anyMatch(word -> ("/" + word).endsWith("/" + path));
    }

    public FileReadLog apply(AgentEvent event) {
        if (event instanceof ToolStarted started) {
            return new FileReadLog(
                    files,
                    excerpts,
                    outputs,
                    started.arguments().path("command").asText(),
                    sawRedaction);
        } else if (event instanceof ToolFinished tool) {
            return tool.seen() == null ? afterOutput(tool) : afterFile(tool.tool(), tool.seen());
        } else if (event instanceof AgentTold told) {
            return told.reason() == AgentTold.Reason.FILES
                    ? new FileReadLog(files, excerpts, outputs.plus(told.text()), command, sawRedaction)
                            .shown(told.text())
                    : shown(told.text());
        } else if (event instanceof AgentReopened reopened) {
            return shown(reopened.message());
        } else if (event instanceof DelegationAnswered answer) {
            return shown(answer.text());
        } else if (event instanceof ContextMasked || event instanceof ContextSummarised) {
            return withoutPages();
        }
        return this;
    }

    private FileReadLog shown(String text) {
        return new FileReadLog(files, excerpts, outputs, command, sawRedaction || text.contains(Secrets.REDACTED));
    }

    private FileReadLog afterOutput(ToolFinished tool) {
        boolean incomplete = tool.text().contains(CUT) || tool.text().contains(Secrets.REDACTED);
        List<String> printed = PIPELINE_END
                .splitAsStream(Toolbox.hasTrait(tool.tool(), Tool.Trait.RUNS_COMMAND) ? command : "")
                .filter(pipeline -> incomplete || SHOWS_PART.matcher(pipeline).find())
                .map(PRINTS::matcher)
                .filter(Matcher::lookingAt)
                .flatMap(program -> WORD_BREAK.splitAsStream(program.group(1)))
                .toList();
        return new FileReadLog(
                        files,
                        excerpts.plusAll(printed),
                        tool.error() && !Toolbox.hasTrait(tool.tool(), Tool.Trait.RUNS_COMMAND)
                                ? outputs
                                : outputs.plus(tool.text()),
                        "",
                        sawRedaction)
                .shown(tool.text());
    }

    private FileReadLog afterFile(String tool, ToolFinished.Seen file) {
        Coverage known = files.get(file.path());
        String hash = file.after();
        Part part = file.part();
        boolean edit = Toolbox.hasTrait(tool, Tool.Trait.EDITS_FILE);
        if (hash == null || (edit && known == null)) {
            return this;
        }
        Coverage next;
        if (edit && known != null) {
            next = Coverage.of(
                    hash, known.whole() && (known.hash().equals(file.before()) || !isExcerpted(file.path())));
        } else if (part == null) {
            next = Coverage.of(hash, true);
        } else {
            next = (known != null && known.hash().equals(hash) ? known : Coverage.of(hash, false)).plus(part);
        }
        return new FileReadLog(
                files.plus(file.path(), next),
                excerpts,
                outputs,
                command,
                sawRedaction || (part != null && part.redacted()));
    }

    /** After a reduction, some pages of a file may be gone from its context while others stay. */
    private FileReadLog withoutPages() {
        PMap<String, Coverage> kept = files;
        for (Map.Entry<String, Coverage> file : files.entrySet()) {
            if (!file.getValue().pages().isEmpty()) {
                kept = kept.plus(file.getKey(), Coverage.of(file.getValue().hash(), false));
            }
        }
        return new FileReadLog(kept, excerpts, HashTreePSet.empty(), command, sawRedaction);
    }
}
