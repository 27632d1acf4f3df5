package dev.troupe.coordinator.simulation;

import static dev.troupe.coordinator.simulation.Invariant.NO_BUDGET_IS_PASSED;

import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.Option;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.model.Usage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The referee's books of steps, tokens, dollars and agents. */
final class Accounts {
    private static final double ROUNDING_DOLLARS = 1e-9;

    private static final class Account {
        final Limits limits;
        Usage usage = Usage.NONE;
        int steps;

        Account(Limits limits) {
            this.limits = limits;
        }
    }

    private final Scenario scenario;
    private final Map<String, Account> accounts = new HashMap<>();
    private final Set<String> callers = new HashSet<>();
    /** The input of every reply that began, in any process, however the call ended. */
    private long billedInput;

    private long recordedOutput;
    /** The output that earlier processes recorded, and all that this one received. */
    private long billedOutput;

    Accounts(Scenario scenario) {
        this.scenario = scenario;
    }

    void processStarts() {
        billedOutput = recordedOutput;
    }

    void billed(long input, long output) {
        billedInput += input;
        billedOutput += output;
        Double cost = Scenario.INFO.cost(billedInput, 0, billedInput, billedOutput);
        check(
                "the run",
                new Usage(billedInput, 0, billedInput, billedOutput, cost),
                scenario.settings.amount(Option.MAX_TOKENS),
                scenario.settings.dollars(Option.MAX_COST));
    }

    void recorded(JournalEntry entry) {
        String agent = entry.agent();
        if (entry.event() instanceof AgentAssigned assigned) {
            accounts.put(agent, new Account(assigned.assignment().limits()));
        } else if (entry.event() instanceof AgentReopened reopened && reopened.limits() != null) {
            accounts.put(agent, new Account(reopened.limits()));
        } else if (entry.event() instanceof ContextSummarised summary) {
            spend(agent, summary.usage());
        } else if (entry.event() instanceof ModelReplied replied) {
            spend(agent, replied.reply().usage());
            Account account = accounts.get(agent);
            account.steps++;
            callers.add(agent);
            NO_BUDGET_IS_PASSED.require(account.steps <= account.limits.steps() + 1, () -> agent + " passed its steps");
            NO_BUDGET_IS_PASSED.require(
                    callers.size() <= scenario.settings.count(Option.MAX_AGENTS), () -> callers + " are too many");
        }
    }

    /** A delegate spends the budget of each agent above it too. */
    private void spend(String agent, Usage usage) {
        recordedOutput += usage.outputTokens();
        for (String payer = agent; !payer.isEmpty(); payer = payer.substring(0, Math.max(0, payer.lastIndexOf('/')))) {
            Account account = accounts.get(payer);
            account.usage = account.usage.plus(usage);
            check(payer, account.usage, account.limits.tokens(), account.limits.dollars());
        }
    }

    private static void check(String who, Usage usage, long tokens, double dollars) {
        NO_BUDGET_IS_PASSED.require(
                usage.tokens() <= tokens && usage.costUsd() <= dollars + ROUNDING_DOLLARS,
                () -> who + " has spent " + usage + " of " + tokens + " tokens and $" + dollars);
    }
}
