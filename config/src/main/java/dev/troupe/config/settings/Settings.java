package dev.troupe.config.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.log.LogLevel;
import dev.troupe.support.text.HostPort;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The value of every {@link Option}, and where it came from. */
public final class Settings {
    /**
     * Where a value came from, from the highest precedence to the lowest. A plan file ranks between a variable and the
     * repository's config.
     */
    public enum Origin {
        FLAG,
        VARIABLE,
        REPOSITORY,
        USER,
        DEFAULT
    }

    /** A checked value. Runs store these, so that they resume with their own options. */
    public record Value(JsonNode value, Origin origin) {}

    private static final Set<Option> ONE_CALL_ONLY =
            EnumSet.of(Option.JSON, Option.INCLUDE_DIRTY, Option.SLOTS, Option.LOG_LEVEL);

    private final Map<Option, Value> values;

    Settings(Map<Option, Value> values) {
        this.values = values;
    }

    public static Settings defaults() {
        Map<Option, Value> values = new EnumMap<>(Option.class);
        for (Option option : Option.values()) {
            JsonNode fallback = option.defaultValue();
            if (fallback != null) {
                values.put(option, new Value(fallback, Origin.DEFAULT));
            }
        }
        return new Settings(values);
    }

    /** These settings with one more flag. */
    public Settings with(Option option, String text) {
        return with(option, DocumentNode.scalar(option.flag(), text), Origin.FLAG);
    }

    Settings with(Option option, DocumentNode node, Origin origin) {
        Map<Option, Value> next = new EnumMap<>(values);
        next.put(option, new Value(option.read(node), origin));
        return new Settings(next);
    }

    /** These settings with other values for a repeatable flag. */
    public Settings with(Option option, List<String> texts) {
        List<DocumentNode> nodes = texts.stream()
                .map(text -> DocumentNode.scalar(option.flag(), text))
                .toList();
        return with(option, DocumentNode.list(option.flag(), nodes), Origin.FLAG);
    }

    /** Whether a flag or a variable set it, which outranks a plan. */
    public boolean isGiven(Option option) {
        return origin(option) == Origin.FLAG || origin(option) == Origin.VARIABLE;
    }

    /**
     * Returns the settings of a run that a server resumes. The server's flags and variables apply only to runs that it
     * starts, except that a resumed run with no model gets the server's.
     */
    public Settings resumingUnchanged(Map<String, Value> stored) {
        Map<Option, Value> next = defaults().values;
        boolean needsModel = !stored.containsKey(Option.MODEL.key());
        values.forEach((option, value) -> {
            if (!isGiven(option) || (needsModel && (option == Option.MODEL || option == Option.BASE_URL))) {
                next.put(option, value);
            }
        });
        return new Settings(next).resuming(stored);
    }

    /** Returns the values that a run stores in its journal, which are all but the defaults. */
    public Map<String, Value> stored() {
        Map<String, Value> stored = new LinkedHashMap<>();
        values.forEach((option, value) -> {
            if (value.origin() != Origin.DEFAULT && !ONE_CALL_ONLY.contains(option)) {
                stored.put(option.key(), value);
            }
        });
        return stored;
    }

    /**
     * Returns the settings of a resumed run. Flags given now come first, then the options that the run stored, and then
     * the other current settings.
     */
    public Settings resuming(Map<String, Value> stored) {
        Map<Option, Value> next = new EnumMap<>(values);
        // The approval that a run was given does not cover commands that its repository has proposed since.
        next.entrySet()
                .removeIf(entry -> entry.getValue().origin() == Origin.REPOSITORY
                        && !entry.getKey().isLimit());
        // A resume goes on after a sample, even if a variable or a config file asks for one.
        if (origin(Option.SAMPLE) != Origin.FLAG) {
            next.remove(Option.SAMPLE);
        }
        for (Option option : Option.values()) {
            Value own = stored.get(option.key());
            boolean otherProvider = option == Option.BASE_URL && changesProvider(stored.get(Option.MODEL.key()));
            if (own != null && origin(option) != Origin.FLAG && !otherProvider) {
                next.put(option, own);
            }
        }
        return new Settings(next);
    }

    /** Whether the model is now another provider's. The stored address must then not receive the new provider's key. */
    private boolean changesProvider(@Nullable Value storedModel) {
        return storedModel != null
                && origin(Option.MODEL) == Origin.FLAG
                && !storedModel
                        .value()
                        .asText()
                        .split("/")[0]
                        .equals(json(Option.MODEL).asText().split("/")[0]);
    }

    /** Whether this option has the same value now as in a run's stored options. */
    public boolean isAsIn(Map<String, Value> stored, Option option) {
        Value own = stored.get(option.key());
        return own == null
                ? origin(option) != Origin.FLAG
                : own.value().toString().equals(json(option).toString());
    }

    public Origin origin(Option option) {
        Value value = values.get(option);
        return value == null ? Origin.DEFAULT : value.origin();
    }

    public boolean isSet(Option option) {
        return origin(option) != Origin.DEFAULT;
    }

    public boolean flag(Option option) {
        return json(option).asBoolean();
    }

    public @Nullable String text(Option option) {
        return json(option).textValue();
    }

    public List<String> texts(Option option) {
        return json(option).valueStream().map(JsonNode::asText).toList();
    }

    public List<HostPort> addresses(Option option) {
        return texts(option).stream().map(HostPort::parse).toList();
    }

    public int count(Option option) {
        return json(option).asInt();
    }

    /** Returns a number of tokens, or a duration in milliseconds. It is zero if the option is not set. */
    public long amount(Option option) {
        return json(option).asLong();
    }

    public double dollars(Option option) {
        return json(option).asDouble();
    }

    public @Nullable Setup setup() {
        return isSet(Option.SETUP) ? Json.MAPPER.convertValue(json(Option.SETUP), Setup.class) : null;
    }

    public List<Allowance> allowances() {
        return texts(Option.ALLOW).stream().map(Allowance::valueOf).toList();
    }

    public ApprovalMode approve() {
        return ApprovalMode.valueOf(json(Option.APPROVE).asText());
    }

    public SandboxMode sandbox() {
        return SandboxMode.valueOf(json(Option.SANDBOX).asText());
    }

    /** Returns null if the user has not chosen. */
    public @Nullable ReviewMode review() {
        String mode = text(Option.REVIEW);
        return mode == null ? null : ReviewMode.valueOf(mode);
    }

    public LogLevel logLevel() {
        return LogLevel.valueOf(json(Option.LOG_LEVEL).asText());
    }

    /** The folder of the cluster's certificates, or null on one machine. */
    public @Nullable String cluster() {
        String folder = text(Option.CLUSTER);
        return folder == null || folder.isEmpty() || folder.equals("off") || folder.equals("false") ? null : folder;
    }

    public Limits agentLimits() {
        return new Limits(
                count(Option.AGENT_STEPS),
                amount(Option.AGENT_TIME),
                amount(Option.AGENT_TOKENS),
                dollars(Option.AGENT_COST));
    }

    JsonNode json(Option option) {
        Value value = values.get(option);
        return value == null ? Json.MAPPER.missingNode() : value.value();
    }
}
