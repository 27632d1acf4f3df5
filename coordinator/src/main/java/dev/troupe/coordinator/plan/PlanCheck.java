package dev.troupe.coordinator.plan;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.config.settings.DroppedVariables;
import dev.troupe.config.settings.Setup;
import dev.troupe.state.model.Plan;
import dev.troupe.support.glob.GlobAdvice;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.shell.Sandbox;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds what in a valid plan would silently do nothing: a glob that misses, or a variable that commands do not get. */
public final class PlanCheck {
    private static final int MAX_FAULTS = 10;

    private final List<String> faults = new ArrayList<>();
    private final Set<String> checkedForDepth = new HashSet<>();
    private final Supplier<List<String>> files;
    private final DroppedVariables dropped;
    private final boolean hasFolder;

    private PlanCheck(Supplier<List<String>> files, DroppedVariables dropped, boolean hasFolder) {
        this.hasFolder = hasFolder;
        this.files = files;
        this.dropped = dropped;
    }

    /**
     * The first few faults, each in sentences that say how to mend it.
     *
     * @param files the base's tracked paths. It is called many times, but never for a plan without globs to check.
     */
    public static List<String> faults(Plan plan, Supplier<List<String>> files, DroppedVariables dropped) {
        PlanCheck check = new PlanCheck(files, dropped, plan.folder() != null);
        requireNonNullElse(plan.protect(), List.<String>of()).forEach(check::protect);
        check.commands(plan.setup(), requireNonNullElse(plan.verify(), List.of()));
        if (plan.setup() != null) {
            plan.setup().when().forEach(pattern -> check.depth("setup's when", pattern));
        }
        for (Plan.Task task : plan.tasks()) {
            String owner = " of the task '" + task.id() + "'";
            check.command("the run" + owner, task.run());
            check.command("the check" + owner, task.check());
            task.eachCommands().forEach(command -> check.command("the each" + owner, command));
            check.exclusions("the scope" + owner, requireNonNullElse(task.scope(), List.of()));
            check.exclusions(
                    "the each" + owner,
                    task.each() == null ? List.of() : task.each().glob());
        }
        return check.faults.stream().limit(MAX_FAULTS).toList();
    }

    /** The faults of the setup and verify in force, which may come from flags and config files. */
    public static List<String> faults(RunPolicy runPolicy, DroppedVariables dropped) {
        PlanCheck check = new PlanCheck(
                List::of, dropped, runPolicy.provision().variables().containsKey(Sandbox.PLAN_DIR));
        check.commands(runPolicy.provision().setup(), runPolicy.verify());
        return check.faults;
    }

    private void protect(String pattern) {
        boolean excludes = pattern.startsWith("!");
        String glob = excludes ? pattern.substring(1) : pattern;
        if (faults.size() >= MAX_FAULTS) {
            return;
        }
        if (files.get().stream().anyMatch(Globs.atAnyDepth(List.of(glob))::matches)) {
            if (!excludes && glob.contains("{")) {
                GlobAdvice.misspelling(glob, files.get(), true)
                        .ifPresent(slip -> faults.add("in the protect glob '" + Text.line(glob, 80) + "', '"
                                + Text.line(slip.written(), 80) + "' matches no tracked file. Did you mean '"
                                + Text.line(slip.meant(), 100) + "'? If not, remove that alternative."));
            }
        } else if (excludes) {
            depth("protect", pattern);
        } else {
            faults.add(
                    "the protect glob '" + Text.line(glob, 80) + "' matches no tracked file, so it protects nothing. "
                            + GlobAdvice.nearest(glob, files.get())
                                    .map(nearest -> "Did you mean '" + Text.line(nearest, 100) + "'?")
                                    .orElse("No tracked name is close to it. Mend it, or remove it."));
        }
    }

    private void exclusions(String owner, List<String> patterns) {
        patterns.stream().filter(pattern -> pattern.startsWith("!")).forEach(pattern -> depth(owner, pattern));
    }

    /** A pattern that matches nothing may be meant for files that a task will make. So it is a fault only if it would
     * match files in a deeper folder. */
    private void depth(String owner, String pattern) {
        String sign = pattern.startsWith("!") ? "!" : "";
        String glob = pattern.substring(sign.length());
        if (faults.size() < MAX_FAULTS
                && checkedForDepth.add(pattern)
                && files.get().stream().noneMatch(Globs.of(List.of(glob))::matches)) {
            GlobAdvice.deeper(glob, files.get())
                    .ifPresent(deeper -> faults.add("in " + owner + ", '" + Text.line(pattern, 80)
                            + "' matches no tracked file, but would deeper down. Did you mean '"
                            + Text.line(sign + deeper, 100) + "'?"));
        }
    }

    private void commands(@Nullable Setup setup, List<String> verify) {
        command("setup", setup == null ? null : setup.run());
        verify.forEach(command -> command("verify", command));
    }

    private void command(String owner, @Nullable String command) {
        if (!hasFolder && PlanFolder.isNamedIn(command)) {
            faults.add(owner + " reads $TROUPE_PLAN_DIR, which only a plan that is run from a file with --plan has.");
        }
        List<String> names = command == null ? List.of() : dropped.readBy(command);
        if (!names.isEmpty()) {
            faults.add(owner + " reads $" + names.get(0) + ". " + DroppedVariables.advice(names));
        }
    }
}
