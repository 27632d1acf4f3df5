package dev.troupe.state.run;

import java.util.List;

/** The ids of the agents that Troupe adds itself, and the structure of the ids of shards and delegates. */
public final class AgentIds {
    public static final String PLANNER = "planner";
    public static final String ANSWER = "answer";
    public static final String CHAT = "chat";
    public static final String REPAIR = "repair";

    private static final String LEARNER_SUFFIX = ".learn";

    private AgentIds() {}

    /** The agent that learns a command for this task. */
    public static String learnerOf(String task) {
        return task + LEARNER_SUFFIX;
    }

    public static boolean isLearner(String id) {
        return id.endsWith(LEARNER_SUFFIX);
    }

    static String taskOfLearner(String id) {
        return id.substring(0, id.length() - LEARNER_SUFFIX.length());
    }

    public static boolean isReserved(String id) {
        return List.of(PLANNER, ANSWER, CHAT, REPAIR).contains(id) || id.matches("q\\d+");
    }

    public static boolean isRepair(String id) {
        return id.startsWith(REPAIR + ".");
    }

    /** The task, or the planner, that an agent works for. */
    public static String root(String id) {
        int slash = id.indexOf('/');
        return slash < 0 ? id : id.substring(0, slash);
    }

    /** The ids under which a message reaches this agent: its own, and for a shard its task's. */
    public static List<String> addressesOf(String id) {
        int dot = id.indexOf('.');
        return dot < 0 || depth(id) > 0 ? List.of(id) : List.of(id, id.substring(0, dot));
    }

    /** Whether an agent is {@code ancestor} itself, or one of its shards or delegates at any depth. */
    public static boolean isWithin(String id, String ancestor) {
        return id.startsWith(ancestor)
                && (id.length() == ancestor.length() || "./".indexOf(id.charAt(ancestor.length())) >= 0);
    }

    /** How many delegations lie between an agent and its task. */
    public static int depth(String id) {
        return (int) id.chars().filter(c -> c == '/').count();
    }
}
