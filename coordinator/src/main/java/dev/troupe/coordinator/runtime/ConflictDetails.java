package dev.troupe.coordinator.runtime;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.troupe.agent.files.TextFile;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.GitRevision;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** Adds to a conflict what its agent needs to resolve it in one step: the hunks, and whose work they meet. */
final class ConflictDetails {
    /** Each costs a git process. */
    private static final int MAX_FILES = 10;

    private static final int CONTEXT_LINES = 3;
    private static final int MAX_CHARACTERS = 12_000;

    private ConflictDetails() {}

    /** A command is run again and reads no explanation, so its conflicts are left as they are. */
    static List<EventDraft> addTo(List<EventDraft> facts, Job.Stage job, RunResources resources) {
        Set<String> byModel = job.candidates().stream()
                .filter(work -> work.byCommand().isEmpty())
                .map(Job.Candidate::task)
                .collect(toSet());
        return facts.stream()
                .map(fact -> fact.event() instanceof LandingReturned returned && byModel.contains(fact.agent())
                        ? new EventDraft(fact.agent(), explained(returned, resources))
                        : fact)
                .toList();
    }

    private static LandingReturned explained(LandingReturned returned, RunResources resources) {
        List<String> paths = returned.conflicts().stream().limit(MAX_FILES).toList();
        GitRevision merged = new GitRevision(resources.repository(), returned.snapshot());
        StringBuilder hunks = new StringBuilder();
        merged.forEach(
                merged.find(paths).values().stream()
                        .filter(item -> item.isFile() && paths.contains(item.path()))
                        .toList(),
                (item, content) -> hunks.append(hunksOf(
                        item.path(),
                        requireNonNullElse(TextFile.textOf(content), "").lines().toList())));
        List<String> others = paths.stream()
                .map(path -> resources.repository().commits().lastTrailer(returned.base(), path, "Troupe-Task"))
                .filter(task -> !task.isEmpty())
                .distinct()
                .toList();
        return new LandingReturned(
                returned.base(),
                returned.snapshot(),
                returned.conflicts(),
                returned.moved(),
                returned.detail(),
                Text.clipMiddle(resources.secrets().redact(hunks.toString()), MAX_CHARACTERS),
                others);
    }

    /** The lines are given with no numbers, so that they can be copied into an edit. */
    private static String hunksOf(String path, List<String> lines) {
        BitSet shown = new BitSet();
        int start = -1;
        for (int at = 0; at < lines.size(); at++) {
            if (lines.get(at).startsWith("<<<<<<<")) {
                start = at;
            } else if (start >= 0 && lines.get(at).startsWith(">>>>>>>")) {
                shown.set(Math.max(0, start - CONTEXT_LINES), Math.min(lines.size(), at + 1 + CONTEXT_LINES));
                start = -1;
            }
        }
        StringBuilder text = new StringBuilder();
        for (int from = shown.nextSetBit(0); from >= 0; from = shown.nextSetBit(shown.nextClearBit(from))) {
            int to = shown.nextClearBit(from);
            text.append("## " + path + ", lines " + (from + 1) + "-" + to + "\n")
                    .append(String.join("\n", lines.subList(from, to)))
                    .append('\n');
        }
        return text.toString();
    }
}
