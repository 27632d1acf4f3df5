package dev.troupe.config.models;

import static java.lang.Double.parseDouble;
import static java.lang.Integer.parseInt;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.models.ModelInfo.Prices;
import dev.troupe.config.models.ModelInfo.Tier;
import dev.troupe.support.io.Resources;
import dev.troupe.support.text.HeaderSecrets;
import dev.troupe.support.text.UserError;
import dev.troupe.support.text.VariableReferences;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sizes and prices of known models. Any other id works too, with neither. The user's config is laid over them. */
public final class ModelCatalogue {
    static final int MIN_WINDOW_TOKENS = 1024;
    static final int MIN_OUTPUT_TOKENS = 16;
    static final int MAX_TOKENS = 100_000_000;
    static final int MAX_SLOTS = 10_000;

    private static final double CACHE_WRITE_FACTOR = 1.25;
    private static final List<String> PRICE_KEYS = List.of("input", "output", "cache-read", "cache-write");
    private static final List<String> KEYS = List.of(
            "window",
            "max-output",
            "slots",
            "input",
            "output",
            "cache-read",
            "cache-write",
            "effort",
            "headers",
            "body",
            "key-command");
    private static final Pattern SNAPSHOT_DATE = Pattern.compile("-\\d{4}-?\\d{2}-?\\d{2}$");

    /** Bedrock writes an id as [REGION.]VENDOR.ID[-v1:0]. */
    private static final Pattern BEDROCK_ID =
            Pattern.compile("[a-z]+/(?:([a-z-]+)\\.)?(anthropic|openai)\\.(.+?)(?:-v\\d+(?::\\d+)?)?");

    /** Bedrock charges this much more everywhere but at its global endpoint. */
    private static final double BEDROCK_REGIONAL_FACTOR = 1.1;

    /** By model. The entry {@code PROVIDER/*}, where there is one, describes that provider's unlisted models. */
    private final Map<String, ModelInfo> entries;

    private final Map<String, RequestOptions> options;

    private ModelCatalogue(Map<String, ModelInfo> entries, Map<String, RequestOptions> options) {
        this.entries = entries;
        this.options = options;
    }

    public static ModelCatalogue builtIn() {
        Map<String, ModelInfo> entries = new LinkedHashMap<>();
        for (String line : Resources.text(ModelCatalogue.class, "catalogue.txt").split("\n")) {
            if (!line.isBlank() && !line.startsWith("#")) {
                String[] row = line.strip().split(" ");
                Tier tier = row.length > 7
                        ? new Tier(parseInt(row[7]), parseDouble(row[8]), parseDouble(row[9]))
                        : Tier.NONE;
                Prices prices = new Prices(
                        parseDouble(row[3]), parseDouble(row[4]), parseDouble(row[5]), parseDouble(row[6]), tier);
                entries.put(row[0], new ModelInfo(parseInt(row[1]), parseInt(row[2]), prices));
            }
        }
        return new ModelCatalogue(entries, Map.of());
    }

    /** This catalogue with the config key {@code models} laid over it. A model's own entry outranks its provider's. */
    public ModelCatalogue with(DocumentNode models) {
        ModelCatalogue changed = new ModelCatalogue(new LinkedHashMap<>(entries), new LinkedHashMap<>(options));
        models.fields().entrySet().stream()
                .sorted(Comparator.comparing(field -> !field.getKey().endsWith("/*")))
                .forEach(field -> changed.configure(field.getKey(), field.getValue()));
        return changed;
    }

    /**
     * This catalogue with an effort for every model.
     *
     * @param outranks whether it also replaces an effort that the config gives to a model
     */
    public ModelCatalogue withEffort(Effort effort, boolean outranks) {
        Map<String, ModelInfo> changed = new LinkedHashMap<>(entries);
        for (Provider provider : Provider.values()) {
            changed.putIfAbsent(provider.wildcard(), unlisted(provider));
        }
        changed.replaceAll((model, info) -> outranks || info.effort() == null ? info.withEffort(effort) : info);
        return new ModelCatalogue(changed, options);
    }

    /** This machine's request options, with the sizes, prices and efforts of a run that another machine drives. */
    public ModelCatalogue withEntries(Map<String, ModelInfo> others) {
        return new ModelCatalogue(new LinkedHashMap<>(others), options);
    }

    /** The sizes, prices and efforts. They hold no secret. */
    public Map<String, ModelInfo> entries() {
        return Collections.unmodifiableMap(entries);
    }

    /**
     * A dated snapshot, such as {@code anthropic/claude-haiku-4-5-20251001}, counts as the model without its date.
     * OpenRouter's and Bedrock's ids count as the vendor's own.
     */
    public ModelInfo info(String model) {
        ModelInfo known = listed(model);
        if (known != null) {
            return known;
        }
        Provider provider = Provider.of(model);
        if (provider == null) {
            return ModelInfo.UNKNOWN;
        }
        ModelInfo unlisted = unlisted(provider);
        ModelInfo resold = resold(model);
        return resold == null ? unlisted : fillGaps(unlisted, resold);
    }

    RequestOptions options(String model) {
        Provider provider = Objects.requireNonNull(Provider.of(model));
        return options.getOrDefault(provider.wildcard(), RequestOptions.NONE)
                .overriddenBy(options.getOrDefault(model, RequestOptions.NONE));
    }

    /** The key commands of all entries. */
    public List<String> keyCommands() {
        return options.values().stream()
                .flatMap(entry -> Stream.ofNullable(entry.keyCommand()))
                .distinct()
                .toList();
    }

    /** The values of all configured headers, and of the variables that they refer to. */
    List<String> headerSecrets(Map<String, String> environment) {
        List<String> secrets = new ArrayList<>();
        for (RequestOptions entry : options.values()) {
            for (String value : entry.headers().values()) {
                String expanded = VariableReferences.expand(value, name -> {
                    String variable = environment.getOrDefault(name, "");
                    secrets.add(variable.strip());
                    return variable;
                });
                secrets.addAll(HeaderSecrets.inValue(expanded));
            }
        }
        return secrets;
    }

    private @Nullable ModelInfo listed(String model) {
        ModelInfo known = entries.get(model);
        return known != null ? known : entries.get(SNAPSHOT_DATE.matcher(model).replaceFirst(""));
    }

    private ModelInfo unlisted(Provider provider) {
        return entries.getOrDefault(provider.wildcard(), provider.isLocal() ? ModelInfo.LOCAL : ModelInfo.UNKNOWN);
    }

    /** The vendor's own entry for a model that OpenRouter or Bedrock serves. */
    private @Nullable ModelInfo resold(String model) {
        if (Provider.of(model) == Provider.OPENROUTER) {
            String id = model.substring(model.indexOf('/') + 1);
            return listed(id.startsWith("anthropic/") ? id.replace('.', '-') : id.replace("google/", "gemini/"));
        }
        Matcher bedrock = BEDROCK_ID.matcher(model);
        ModelInfo own = bedrock.matches() ? listed(bedrock.group(2) + "/" + bedrock.group(3)) : null;
        return own == null || own.prices() == null || "global".equals(bedrock.group(1))
                ? own
                : own.withPrices(own.prices().times(BEDROCK_REGIONAL_FACTOR));
    }

    /** What the user says of all of a provider's models outranks what is known from the vendor. */
    private static ModelInfo fillGaps(ModelInfo given, ModelInfo vendor) {
        ModelInfo output = given.maxOutputSource() == ModelInfo.Source.USER ? given : vendor;
        return new ModelInfo(
                given.window() > 0 ? given.window() : vendor.window(),
                output.maxOutput(),
                given.priced() ? given.prices() : vendor.prices(),
                given.slots(),
                output.maxOutputSource(),
                given.effort());
    }

    private void configure(String name, DocumentNode entry) {
        Provider provider;
        try {
            provider = Objects.requireNonNull(Provider.of(Models.checkName(name)));
        } catch (UserError e) {
            throw entry.error(String.valueOf(e.getMessage()));
        }
        if (name.contains("*") && !name.equals(provider.wildcard())) {
            throw entry.error("'*' can stand only for a whole id, as in " + provider.wildcard() + ".");
        }
        entry.allowOnly(KEYS);
        options.put(name, RequestOptions.read(entry));
        if (name.equals(provider.wildcard())) {
            entries.replaceAll(
                    (model, known) -> Provider.of(model) == provider ? override(model, entry, known) : known);
            entries.put(name, override(name, entry, unlisted(provider)));
        } else {
            entries.put(name, override(name, entry, info(name)));
        }
    }

    private static ModelInfo override(String model, DocumentNode entry, ModelInfo known) {
        DocumentNode maxOutput = entry.get("max-output");
        return new ModelInfo(
                tokens(entry.get("window"), MIN_WINDOW_TOKENS, known.window()),
                tokens(maxOutput, MIN_OUTPUT_TOKENS, known.maxOutput()),
                prices(model, entry, known.prices()),
                entry.get("slots").isPresent() ? (int) entry.get("slots").whole(1, MAX_SLOTS) : known.slots(),
                maxOutput.isPresent() ? ModelInfo.Source.USER : known.maxOutputSource(),
                entry.get("effort").isPresent() ? entry.get("effort").choice(Effort.class) : known.effort());
    }

    private static @Nullable Prices prices(String model, DocumentNode entry, @Nullable Prices known) {
        if (PRICE_KEYS.stream().noneMatch(key -> entry.get(key).isPresent())) {
            return known;
        }
        Prices base = known;
        if (entry.get("input").isPresent() && entry.get("output").isPresent()) {
            // A new price list takes nothing from the old one, and its default cache prices err on the high side.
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
