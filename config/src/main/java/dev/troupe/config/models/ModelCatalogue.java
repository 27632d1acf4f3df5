package dev.troupe.config.models;

import static java.lang.Double.parseDouble;
import static java.lang.Integer.parseInt;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.models.ModelInfo.Prices;
import dev.troupe.config.models.ModelInfo.Tier;
import dev.troupe.support.io.Resources;
import dev.troupe.support.text.UserError;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The sizes and prices of known models. Any other id works too, with neither. */
public final class ModelCatalogue {
    static final int MIN_WINDOW_TOKENS = 1024;
    static final int MIN_OUTPUT_TOKENS = 16;
    static final int MAX_TOKENS = 100_000_000;
    static final int MAX_SLOTS = 10_000;

    private static final double CACHE_WRITE_FACTOR = 1.25;
    private static final List<String> PRICE_KEYS = List.of("input", "output", "cache-read", "cache-write");
    private static final List<String> KEYS =
            List.of("window", "max-output", "slots", "input", "output", "cache-read", "cache-write");
    private static final Pattern SNAPSHOT_DATE = Pattern.compile("-\\d{4}-?\\d{2}-?\\d{2}$");

    private final Map<String, ModelInfo> entries;

    private ModelCatalogue(Map<String, ModelInfo> entries) {
        this.entries = entries;
    }

    public static ModelCatalogue builtIn() {
        Map<String, ModelInfo> entries = new LinkedHashMap<>();
        Pattern gap = Pattern.compile(" +");
        for (String line : Resources.text(ModelCatalogue.class, "catalogue.txt").split("\n")) {
            if (!line.isBlank() && !line.startsWith("#")) {
                String[] row = gap.split(line.strip());
                Tier tier = row.length > 7
                        ? new Tier(parseInt(row[7]), parseDouble(row[8]), parseDouble(row[9]))
                        : Tier.NONE;
                Prices prices = new Prices(
                        parseDouble(row[3]), parseDouble(row[4]), parseDouble(row[5]), parseDouble(row[6]), tier);
                entries.put(row[0], new ModelInfo(parseInt(row[1]), parseInt(row[2]), prices));
            }
        }
        return new ModelCatalogue(entries);
    }

    /** This catalogue with the config key {@code models} laid over it. */
    public ModelCatalogue with(DocumentNode models) {
        Map<String, ModelInfo> changed = new LinkedHashMap<>(entries);
        models.fields().forEach((model, entry) -> {
            try {
                Models.checkName(model);
            } catch (UserError e) {
                throw entry.error(String.valueOf(e.getMessage()));
            }
            entry.allowOnly(KEYS);
            ModelInfo known = info(model);
            changed.put(
                    model,
                    new ModelInfo(
                            tokens(entry.get("window"), MIN_WINDOW_TOKENS, known.window()),
                            tokens(entry.get("max-output"), MIN_OUTPUT_TOKENS, known.maxOutput()),
                            prices(model, entry, known.prices()),
                            entry.get("slots").isPresent()
                                    ? (int) entry.get("slots").whole(1, MAX_SLOTS)
                                    : known.slots()));
        });
        return new ModelCatalogue(changed);
    }

    /** A catalogue of just these models. */
    public static ModelCatalogue of(Map<String, ModelInfo> entries) {
        return new ModelCatalogue(new LinkedHashMap<>(entries));
    }

    public Map<String, ModelInfo> entries() {
        return Collections.unmodifiableMap(entries);
    }

    /** A dated snapshot, such as {@code anthropic/claude-haiku-4-5-20251001}, counts as its family. */
    public ModelInfo info(String model) {
        ModelInfo known = entries.get(model);
        if (known == null) {
            known = entries.get(SNAPSHOT_DATE.matcher(model).replaceFirst(""));
        }
        if (known != null) {
            return known;
        }
        Provider provider = Provider.of(model);
        return provider != null && provider.isLocal() ? ModelInfo.LOCAL : ModelInfo.UNKNOWN;
    }

    private static @Nullable Prices prices(String model, DocumentNode entry, @Nullable Prices known) {
        if (PRICE_KEYS.stream().noneMatch(key -> entry.get(key).isPresent())) {
            return known;
        }
        Prices base = known;
        if (entry.get("input").isPresent() && entry.get("output").isPresent()) {
            // A new price list owes nothing to the old one. Its cache prices err on the high side.
            double input = entry.get("input").dollars();
            Provider provider = Provider.of(model);
            boolean paidWrites = provider == Provider.ANTHROPIC || provider == Provider.OPENAI;
            base = new Prices(input, 0, input, paidWrites ? input * CACHE_WRITE_FACTOR : input, Tier.NONE);
        }
        if (base == null) {
            throw entry.error(model + " has no known prices. Give both 'input' and 'output', in dollars per million"
                    + " tokens.");
        }
        return new Prices(
                dollars(entry.get("input"), base.input()),
                dollars(entry.get("output"), base.output()),
                dollars(entry.get("cache-read"), base.cacheRead()),
                dollars(entry.get("cache-write"), base.cacheWrite()),
                base.tier());
    }

    private static int tokens(DocumentNode value, int min, int otherwise) {
        return value.isPresent() ? (int) value.whole(min, MAX_TOKENS) : otherwise;
    }

    private static double dollars(DocumentNode value, double otherwise) {
        return value.isPresent() ? value.dollars() : otherwise;
    }
}
