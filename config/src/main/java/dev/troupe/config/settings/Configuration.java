package dev.troupe.config.settings;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.Documents;
import dev.troupe.config.models.Effort;
import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.config.models.Models;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that flags, environment variables and config files set.
 *
 * @param warnings a sentence for each value that was ignored
 */
public record Configuration(
        Settings settings, ModelCatalogue catalogue, List<McpServerConfig> mcpServers, List<String> warnings) {
    public static final String REPOSITORY_FILE = ".troupe/config.yaml";
    private static final String MODELS = "models";
    private static final Set<Option> PROPOSALS = EnumSet.of(Option.SETUP, Option.COPY, Option.VERIFY);
    private static final long DEFAULT_CONTEXT_TOKENS = 64_000;

    /** @param checkout the repository's root, if there is one */
    public static Configuration load(
            Map<Option, List<String>> flags, Map<String, String> environment, @Nullable Path checkout) {
        Path userFile = new Directories(environment).configFile();
        DocumentNode user = readIfPresent(userFile, userFile.toString());
        user.allowOnly(
                Stream.concat(Stream.of(Option.values()).map(Option::key), Stream.of(MODELS, McpServerConfig.KEY))
                        .toList());
        Settings settings = Settings.defaults();
        for (Option option : Option.values()) {
            if (user.get(option.key()).isPresent()) {
                settings = settings.with(option, user.get(option.key()), Settings.Origin.USER);
            }
        }
        List<String> warnings = new ArrayList<>();
        warnOfMisnamed(userFile, warnings);
        warnOfMisspeltVariables(environment.keySet(), warnings);
        if (checkout != null) {
            warnOfMisnamed(checkout.resolve(REPOSITORY_FILE), warnings);
            settings = withRepository(
                    settings, readIfPresent(checkout.resolve(REPOSITORY_FILE), REPOSITORY_FILE), warnings);
        }
        for (Option option : Option.values()) {
            String variable = environment.getOrDefault(option.variable(), "");
            List<String> given = flags.get(option);
            if (given != null) {
                settings = settings.with(option, nodeOf(option, option.flag(), given), Settings.Origin.FLAG);
            } else if (!variable.isBlank()) {
                List<String> parts =
                        option.splitsOnCommas() ? List.of(variable.strip().split("\\s*,\\s*")) : List.of(variable);
                settings = settings.with(option, nodeOf(option, option.variable(), parts), Settings.Origin.VARIABLE);
            }
        }
        return new Configuration(
                settings,
                ModelCatalogue.builtIn().with(user.get(MODELS)),
                McpServerConfig.readAll(user.get(McpServerConfig.KEY)),
                warnings);
    }

    /** The models as a run with these settings uses them. */
    public static Models models(Map<String, String> environment, Settings settings, ModelCatalogue catalogue) {
        String effort = settings.text(Option.EFFORT);
        return new Models(
                environment,
                settings.text(Option.MODEL),
                settings.text(Option.BASE_URL),
                effort == null
                        ? catalogue
                        : catalogue.withEffort(Effort.valueOf(effort), settings.isGiven(Option.EFFORT)));
    }

    public static long contextTokens(Settings settings, boolean wide) {
        if (settings.isSet(Option.CONTEXT_TOKENS)) {
            return settings.amount(Option.CONTEXT_TOKENS);
        }
        return wide ? 2 * DEFAULT_CONTEXT_TOKENS : DEFAULT_CONTEXT_TOKENS;
    }

    private static void warnOfMisnamed(Path file, List<String> warnings) {
        Path other = file.resolveSibling("config.yml");
        if (Files.exists(other)) {
            warnings.add(other + " is not read. Name it " + file.getFileName() + ".");
        }
    }

    /** Troupe itself sets other TROUPE_* variables, so only a name that is close to an option's gets a warning. */
    private static void warnOfMisspeltVariables(Set<String> names, List<String> warnings) {
        List<String> known = Stream.of(Option.values()).map(Option::variable).toList();
        names.stream()
                .filter(name -> name.startsWith("TROUPE_") && !known.contains(name))
                .sorted()
                .forEach(name -> known.stream()
                        .filter(variable -> Text.distance(name, variable) == 1)
                        .findFirst()
                        .ifPresent(meant -> warnings.add(name + " is not read. Did you mean " + meant + "?")));
    }

    /**
     * Adds the repository's config. Anyone who can commit can write that file, so it may not choose where keys are sent
     * or turn off a safeguard.
     */
    private static Settings withRepository(Settings before, DocumentNode file, List<String> warnings) {
        Settings settings = before;
        for (Map.Entry<String, DocumentNode> field : file.fields().entrySet()) {
            DocumentNode node = file.get(field.getKey());
            Option option = Stream.of(Option.values())
                    .filter(known ->
                            known.key().equals(field.getKey()) && (known.isLimit() || PROPOSALS.contains(known)))
                    .findFirst()
                    .orElseThrow(() -> refusal(field.getKey(), node));
            if (!node.isPresent()) {
                continue;
            }
            if (option == Option.SETUP && Boolean.TRUE.equals(Setup.read(node).network())) {
                throw node.error("a repository's config may not give its setup the network. Pass --network.");
            }
            double now = option == Option.CONTEXT_TOKENS
                    ? (double) contextTokens(before, false)
                    : before.json(option).asDouble();
            if (option.isLimit() && option.read(node).asDouble() > now) {
                warnings.add(node.error("a repository may lower '" + option.key() + "' but not raise it. Pass "
                                + option.flag() + " to raise it.")
                        .getMessage());
            } else {
                settings = settings.with(option, node, Settings.Origin.REPOSITORY);
            }
        }
        return settings;
    }

    private static UserError refusal(String key, DocumentNode node) {
        List<String> keys = Stream.of(Option.values()).map(Option::key).toList();
        return node.error(
                "a repository's config may not set '" + Text.line(key, 60) + "'."
                        + (keys.contains(key) || key.equals(MODELS) || key.equals(McpServerConfig.KEY)
                                ? ""
                                : Text.suggestion(key, keys))
                        + " It may lower limits and propose setup, copy and verify. Give other settings as flags or in your own config.");
    }

    private static DocumentNode nodeOf(Option option, String place, List<String> texts) {
        List<DocumentNode> nodes =
                texts.stream().map(text -> DocumentNode.scalar(place, text)).toList();
        return option.isRepeatable() ? DocumentNode.list(place, nodes) : nodes.get(nodes.size() - 1);
    }

    private static DocumentNode readIfPresent(Path file, String name) {
        return Files.isRegularFile(file) ? Documents.read(file, name) : DocumentNode.scalar(name, null);
    }
}
