package dev.troupe.config.settings;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Parses a YAML, JSON or properties file, and reports each value with the name that says what it is. That name is not
 * always on the value's line: it may be the key of a list or a section around it, or a {@code name} field beside it.
 */
final class StructuredSettings {
    /** Fields that hold the value which their surroundings name. */
    private static final Pattern VALUE_FIELD = Pattern.compile("(?i)(parameter)?values?|data|default|current|previous");

    private static final Pattern NAME_FIELD = Pattern.compile("(?i)(parameter)?(name|key)");

    /** Sections whose every entry is a secret, as in {@code passwords: {admin: ...}}. {@code auth} is not one. */
    private static final Pattern SECRET_SECTION =
            Pattern.compile("(.* )?(SECRETS?|PASSWORDS?|TOKENS?|CREDENTIALS?|KEYS|API ?KEY)");

    /** Fields that describe a secret even in such a section. */
    private static final Pattern DESCRIPTION = Pattern.compile(
            "(.* )?(NAME|USER|USERNAME|LOGIN|EMAIL|ID|URL|URI|HOST|REGION|TYPE|FILE|PATH|DESCRIPTION|DATABASE|BUCKET|AT)");

    private final BiConsumer<String, String> values;
    /** An alias can make a node its own child. */
    private final Set<Map.Entry<Node, String>> visited = new HashSet<>();

    private StructuredSettings(BiConsumer<String, String> values) {
        this.values = values;
    }

    /** Reports nothing for a file in another format. */
    static void read(String fileName, String text, BiConsumer<String, String> values) {
        try {
            if (fileName.contains(".properties")) {
                Properties properties = new Properties();
                properties.load(new StringReader(text));
                properties.stringPropertyNames().forEach(name -> values.accept(name, properties.getProperty(name)));
                return;
            }
            LoaderOptions options = new LoaderOptions();
            options.setMaxAliasesForCollections(Integer.MAX_VALUE);
            for (Node document : new Yaml(options).composeAll(new StringReader(asYaml(text)))) {
                new StructuredSettings(values).visit("", document);
            }
        } catch (IOException | IllegalArgumentException | YAMLException otherFormat) {
            // SecretValues also reads every file line by line.
        }
    }

    /** JSON is YAML once it has no tabs and no {@code \/}. */
    private static String asYaml(String text) {
        try {
            return text.stripLeading().matches("(?s)[{\\[].*")
                    ? Json.MAPPER.readTree(text).toString()
                    : text;
        } catch (JsonProcessingException notJson) {
            return text;
        }
    }

    private void visit(String name, Node node) {
        if (!visited.add(Map.entry(node, name))) {
            return;
        }
        if (node instanceof ScalarNode scalar) {
            report(name, scalar);
        } else if (node instanceof SequenceNode list) {
            list.getValue().forEach(item -> visit(name, item));
        } else if (node instanceof MappingNode mapping) {
            String label = mapping.getValue().stream()
                    .filter(field ->
                            NAME_FIELD.matcher(textOf(field.getKeyNode())).matches())
                    .map(field -> textOf(field.getValueNode()))
                    .filter(Secrets::isSecretName)
                    .findFirst()
                    .orElse(name);
            for (NodeTuple field : mapping.getValue()) {
                String key = textOf(field.getKeyNode());
                visit(VALUE_FIELD.matcher(key).matches() ? label : nameWithin(name, key), field.getValueNode());
            }
        }
    }

    private static String nameWithin(String section, String key) {
        boolean inherits = SECRET_SECTION.matcher(words(section)).matches()
                && !Secrets.isSecretName(key)
                && !DESCRIPTION.matcher(words(key)).matches();
        return inherits ? section : key;
    }

    /** A value of several lines is shown line by line, and YAML may have joined those lines with spaces. */
    private void report(String name, ScalarNode scalar) {
        List<String> lines = scalar.getValue().strip().lines().toList();
        if (lines.size() == 1) {
            values.accept(name, lines.get(0));
        }
        int sourceLines = scalar.getEndMark().getLine() - scalar.getStartMark().getLine();
        if (lines.size() > 1 || sourceLines > 0) {
            Pattern.compile("\\s+")
                    .splitAsStream(scalar.getValue())
                    .filter(word -> lines.size() == 1 || !word.endsWith(":"))
                    .forEach(word -> values.accept(name, word));
        }
    }

    private static String textOf(Node node) {
        return node instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    private static String words(String name) {
        return String.join(" ", Secrets.wordsOf(name));
    }
}
