package dev.troupe.coordinator.machine;

import dev.troupe.coordinator.plan.CommitTemplate;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Headline;
import dev.troupe.support.text.Text;
import java.util.Collection;
import java.util.List;

/** Words the commit of a task, by the plan's conventions if it has any. */
public final class CommitMessage {
    public static final String RUN_TRAILER = "Troupe-Run";
    public static final String TASK_TRAILER = "Troupe-Task";

    private static final int MAX_PLACE_CHARACTERS = 32;
    private static final int MIN_CHANGE_CHARACTERS = 24;

    private CommitMessage() {}

    static String of(RunState run, TaskState task) {
        AgentView agent = run.agents().get(task.id());
        String body = agent.steps() > 0
                ? Text.clip(agent.report(), 2000)
                : "Command: " + task.spec().run();
        return heading(run, task, task.id(), agent.changed()) + "\n\n" + body.strip() + "\n\n" + RUN_TRAILER + ": "
                + run.id() + "\n" + TASK_TRAILER + ": " + task.id() + "\n";
    }

    /**
     * Returns the subject of a commit that holds a task's changes to these paths, with any further lines that the
     * plan's template has.
     *
     * @param name what the commit calls the task
     */
    public static String heading(RunState run, TaskState task, String name, Collection<String> paths) {
        String template = CommitTemplate.of(run);
        String title = task.spec().title();
        if (title == null) {
            // A chat's paths are those of all its turns, and its reply already says what this one did.
            Collection<String> placed = task.id().equals(AgentIds.CHAT) ? List.of() : paths;
            title = subject(template == null ? name + ": " : "", Headline.firstSentence(changeOf(run, task)), placed);
        }
        return CommitTemplate.fill(template, title, name, run.start().goal());
    }

    /** The place is shortened first, and the change only if that is not enough. */
    static String subject(String prefix, String change, Collection<String> paths) {
        String place = placeOf(paths, MAX_PLACE_CHARACTERS);
        int room = Headline.MAX_CHARACTERS - prefix.length();
        int roomForPlace = room - change.length() - " in ".length();
        if (place.length() > roomForPlace) {
            String shorter = placeOf(paths, 0);
            place = shorter.length() < place.length() ? shorter : place;
            String lastName = place.substring(place.lastIndexOf('/') + 1);
            if (place.length() > roomForPlace && lastName.length() <= roomForPlace && !place.contains(", ")) {
                place = lastName;
            }
        }
        String where = place.isEmpty() ? "" : " in " + place;
        return prefix + Headline.shorten(change, Math.max(MIN_CHANGE_CHARACTERS, room - where.length())) + where;
    }

    private static String changeOf(RunState run, TaskState task) {
        AgentView agent = run.agents().find(task.id());
        if (agent != null && task.id().equals(AgentIds.CHAT)) {
            return agent.report();
        } else if (agent != null && agent.steps() > 0 && task.spec().prompt() != null) {
            return task.spec().prompt();
        }
        // A plan with no goal is given one that only names the plan, and then the command says more.
        boolean noGoal = run.start().goal().matches("Carry out (the plan|\\S+)");
        return noGoal && task.spec().run() != null
                ? task.spec().run()
                : run.start().goal();
    }

    /** Names the one file, the folder that holds all the files, or else the first of their top folders. */
    private static String placeOf(Collection<String> paths, int max) {
        List<String> sorted = paths.stream().sorted().toList();
        if (sorted.size() <= 1) {
            return sorted.isEmpty() ? "" : shortened(sorted.get(0), max);
        }
        String shared = sorted.get(0);
        do {
            shared = shared.substring(0, shared.lastIndexOf('/', shared.length() - 2) + 1);
        } while (!sorted.get(sorted.size() - 1).startsWith(shared));
        // A folder such as packages/ says little, so the modules in it are named instead.
        int from = shared.length();
        List<String> parts = sorted.stream()
                .map(path -> path.indexOf('/', from) < 0 ? path : path.substring(0, path.indexOf('/', from)))
                .distinct()
                .toList();
        boolean holdsModules =
                shared.indexOf('/') == from - 1 && sorted.stream().allMatch(path -> path.indexOf('/', from) > 0);
        if (!shared.isEmpty() && !holdsModules) {
            return shortened(shared.substring(0, from - 1), max);
        }
        String two = Text.line(Text.some(parts, 2), 200);
        return two.length() <= max || parts.size() == 1
                ? two
                : shortened(parts.get(0), max) + " and " + Text.number(parts.size() - 1) + " more";
    }

    /** A path of more than {@code max} characters keeps its start, which names the module, and its last name. */
    private static String shortened(String path, int max) {
        List<String> names = List.of(path.split("/", -1));
        if (path.length() <= max || names.size() < 3) {
            return Text.line(path, 2 * MAX_PLACE_CHARACTERS);
        }
        String start =
                names.size() > 3 && !names.get(1).equals("src") ? names.get(0) + "/" + names.get(1) : names.get(0);
        return Text.line(start + "/…/" + names.get(names.size() - 1), 2 * MAX_PLACE_CHARACTERS);
    }
}
