package dev.troupe.app.terminal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.terminal.StyledLine.Style;
import dev.troupe.app.view.AgentActivity;
import dev.troupe.app.view.NodeText;
import dev.troupe.config.settings.Limits;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskState.Phase;
import dev.troupe.state.run.TaskTable;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live view at one moment: a progress bar, a row for each agent or sharded task, the latest notes and the usage. */
final class LiveFrame {
    private static final int MAX_NAME_COLUMNS = 22;
    private static final int METER_CELLS = 5;
    private static final int LIMIT_COLUMNS = 18;
    private static final int NARROW_COLUMNS = 60;
    private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

    /** The limit that an agent is nearest to. */
    private record Used(double share, String label) {}

    private record Row(
            String name,
            String text,
            boolean waits,
            @Nullable Used used) {}

    private final RunState state;
    private final AgentActivity activity;
    private final long now;
    private final int width;

    LiveFrame(RunState state, AgentActivity activity, long now, int width) {
        this.state = state;
        this.activity = activity;
        this.now = now;
        this.width = width;
    }

    List<StyledLine> lines(int height) {
        List<Row> rows = rows();
        List<AgentActivity.Note> notes = height < 12 ? List.of() : List.copyOf(activity.notes());
        int maxRows = Math.max(1, height - 3 - notes.size());
        int shown = rows.size() > maxRows ? maxRows - 1 : rows.size();
        int nameColumns = Math.min(
                Math.min(MAX_NAME_COLUMNS, width / 4),
                rows.stream()
                        .limit(shown)
                        .mapToInt(row -> StyledLine.columnsOf(row.name()))
                        .max()
                        .orElse(0));
        List<StyledLine> lines = new ArrayList<>(List.of(new StyledLine(), bar()));
        rows.stream().limit(shown).forEach(row -> lines.add(line(row, nameColumns)));
        if (shown < rows.size()) {
            lines.add(new StyledLine().add("   and " + Text.number(rows.size() - shown) + " more", Style.DIM));
        }
        notes.forEach(note -> lines.add(new StyledLine()
                .add(" ✎ " + note.agent() + ": ", Style.YELLOW)
                .add(Text.line(note.text(), 300), Style.PLAIN)));
        if (state.agents().usage().tokens() > 0) {
            lines.add(new StyledLine().add(" " + usage(state.agents().usage()), Style.DIM));
        }
        return lines;
    }

    private String usage(Usage usage) {
        String cost = usage.costUsd() == null ? "" : " · " + Text.dollars(usage.costUsd());
        return abbreviate(usage.tokens()) + " tokens · " + usage.cachedPercent() + "% cached" + cost;
    }

    private static String abbreviate(long tokens) {
        if (tokens < 10_000) {
            return Text.number(tokens);
        }
        return tokens < 1_000_000 ? tokens / 1000 + "k" : String.format(Locale.ROOT, "%.1fM", (double) tokens / 1e6);
    }

    private StyledLine bar() {
        TaskTable tasks = state.tasks();
        int all = tasks.progress().all();
        int ended = tasks.progress().ended();
        int unfinished = (int) tasks.in(Phase.ENDED).stream()
                .filter(task -> task.isUnfinished() && !AgentIds.isRepair(task.id()))
                .count();
        int cells = Math.max(6, Math.min(36, width / 3));
        int filled = all == 0 ? 0 : cells * ended / all;
        int red = unfinished == 0 ? 0 : Math.min(filled, Math.max(1, cells * unfinished / all));
        return new StyledLine()
                .add(" " + "━".repeat(filled - red), Style.GREEN)
                .add("━".repeat(red), Style.RED)
                .add("─".repeat(cells - filled), Style.DIM)
                .add(
                        all == 0
                                ? " planning"
                                : " " + Text.number(ended - unfinished) + "/" + Text.number(all) + " done",
                        Style.BOLD)
                .add(unfinished == 0 ? "" : " · " + Text.number(unfinished) + " unfinished", Style.RED)
                .add(" · " + Durations.rounded(elapsed()), Style.DIM);
    }

    private long elapsed() {
        return state.activeMillis() + Math.max(0, now - state.time());
    }

    private List<Row> rows() {
        Map<String, List<String>> groups = new LinkedHashMap<>();
        // Rows are in plan order, with delegates under their parent, so that they keep their places.
        Comparator<String> order = Comparator.<String>comparingLong(
                        agent -> Optional.ofNullable(state.tasks().find(AgentIds.root(agent)))
                                .map(TaskState::order)
                                .orElse(0L))
                .thenComparing(agent -> agent);
        for (String agent : activity.doing().keySet().stream().sorted(order).toList()) {
            TaskState task = state.tasks().find(AgentIds.root(agent));
            if (task == null || task.phase() == Phase.WORKING) {
                groups.computeIfAbsent(
                                task != null && task.shard() != null
                                        ? task.spec().id()
                                        : agent,
                                name -> new ArrayList<>())
                        .add(agent);
            }
        }
        List<Row> rows = new ArrayList<>();
        groups.forEach((name, agents) -> rows.add(row(name, agents)));
        int landing = state.tasks().in(Phase.QUEUED).size()
                + state.tasks().in(Phase.STAGED).size();
        if (landing > 0) {
            rows.add(new Row("branch", "landing " + Text.count(landing, "change"), false, null));
        } else if (rows.isEmpty()
                && state.integration().hasBranch()
                && state.approvals().isEmpty()
                && !state.integration()
                        .verdicts()
                        .containsKey(state.integration().tip())) {
            rows.add(new Row("branch", "verifying", false, null));
        }
        return rows;
    }

    /**
     * The shards of a task share a row. It shows the shard that acted last, and the limit that any of them is nearest
     * to.
     */
    private Row row(String name, List<String> agents) {
        String latest = agents.stream()
                .max(Comparator.comparingLong(agent -> doingOf(agent).since()))
                .orElseThrow();
        Used used = agents.stream()
                .map(this::used)
                .filter(Objects::nonNull)
                .max(Comparator.comparingDouble(Used::share))
                .orElse(null);
        boolean waits = state.agents().approvals().containsKey(latest)
                || state.agents().blocked().containsKey(latest);
        String nodes = NodeText.of(state, agents);
        String where = nodes.isEmpty() ? "" : nodes + " · ";
        if (name.equals(latest)) {
            return new Row(name, where + doingOf(latest).text(), waits, used);
        }
        List<TaskState> shards = state.tasks().shardsOf(name);
        return new Row(
                name + " ×" + agents.size(),
                shards.stream().filter(TaskState::isDone).count() + "/" + shards.size() + " · " + where
                        + doingOf(latest).text(),
                waits,
                used);
    }

    private AgentActivity.Doing doingOf(String agent) {
        return requireNonNull(activity.doing().get(agent));
    }

    private @Nullable Used used(String id) {
        AgentView agent = state.agents().get(id);
        AgentActivity.Doing doing = doingOf(id);
        if (agent.steps() == 0 && !doing.counted()) {
            return null;
        }
        Limits limits = agent.assignment().limits();
        long millis = agent.millis() + (doing.counted() ? Math.max(0, now - doing.since()) : 0);
        double dollars = requireNonNullElse(agent.usage().costUsd(), 0.0);
        return Stream.of(
                        new Used(
                                (double) agent.steps() / limits.steps(),
                                agent.steps() + "/" + limits.steps() + " steps"),
                        new Used(
                                (double) millis / (double) limits.millis(),
                                Durations.rounded(millis) + "/" + Durations.exact(limits.millis() / 1000 * 1000)),
                        new Used(
                                (double) agent.usage().tokens() / (double) limits.tokens(),
                                abbreviate(agent.usage().tokens()) + "/" + abbreviate(limits.tokens()) + " tok"),
                        new Used(
                                dollars == 0 ? 0 : dollars / limits.dollars(),
                                Text.dollars(dollars) + "/" + Text.dollars(limits.dollars())))
                .max(Comparator.comparingDouble(Used::share))
                .orElseThrow();
    }

    private StyledLine line(Row row, int nameColumns) {
        boolean narrow = width < NARROW_COLUMNS;
        int limitColumns = narrow ? METER_CELLS : METER_CELLS + LIMIT_COLUMNS - 2;
        StyledLine line = new StyledLine()
                .add(
                        row.waits() ? " ? " : " " + SPINNER.charAt((int) (now / 100 % SPINNER.length())) + " ",
                        row.waits() ? Style.YELLOW : Style.CYAN)
                .cell(row.name(), nameColumns, Style.BOLD)
                .add("  ", Style.PLAIN)
                .cell(
                        row.text(),
                        Math.max(0, Math.min(width, 120) - nameColumns - limitColumns - 7),
                        row.waits() ? Style.YELLOW : Style.PLAIN);
        Used used = row.used();
        if (used != null) {
            int filled = (int) Math.min(METER_CELLS, Math.ceil(used.share() * METER_CELLS));
            line.add(
                            "  " + "■".repeat(filled),
                            used.share() >= 0.9 ? Style.RED : used.share() >= 0.7 ? Style.YELLOW : Style.GREEN)
                    .add("·".repeat(METER_CELLS - filled) + (narrow ? "" : " " + used.label()), Style.DIM);
        }
        return line;
    }
}
