package dev.troupe.app.web;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.web.AgentTimelines.Spent;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The orders in which agents are listed. All but the plan's own put the largest figure first. */
enum AgentOrder {
    PLAN,
    TOKENS,
    CALLS,
    INPUT,
    CACHED,
    OUTPUT,
    COST;

    /** Agents with the same figure are ordered by their tokens, which also orders those whose price is unknown. */
    List<String> sort(List<String> ids, Function<String, Spent> spending) {
        if (this == PLAN) {
            return ids;
        }
        Map<String, Spent> known = new HashMap<>();
        Function<String, Spent> spent = id -> known.computeIfAbsent(id, spending);
        ToDoubleFunction<Spent> tokens = each -> (double) each.usage().tokens();
        Comparator<Spent> rising = Comparator.comparingDouble(this::figure).thenComparingDouble(tokens);
        return ids.stream()
                .sorted(Comparator.comparing(spent, rising.reversed()))
                .toList();
    }

    private double figure(Spent spent) {
        return switch (this) {
            case PLAN, TOKENS -> (double) spent.usage().tokens();
            case CALLS -> spent.calls();
            case INPUT -> (double) spent.usage().inputTokens();
            case CACHED -> (double) spent.usage().cachedPercent();
            case OUTPUT -> (double) spent.usage().outputTokens();
            case COST -> requireNonNullElse(spent.usage().costUsd(), -1.0);
        };
    }
}
