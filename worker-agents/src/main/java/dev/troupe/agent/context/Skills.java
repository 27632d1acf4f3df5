package dev.troupe.agent.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.Documents;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Revision;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists each skill's name and description. An agent reads the skill itself when it needs it. */
final class Skills {
    private static final List<String> FOLDERS = List.of(".agents/skills", ".claude/skills");
    private static final int MAX_DESCRIBED = 40;
    private static final int MAX_NAMED = 100;
    private static final Pattern FRONT_MATTER = Pattern.compile("(?s)\\A---\\s*\\n(.*?)\\n---");

    private Skills() {}

    static String describe(CommitFiles files) {
        Map<Revision.Item, String> folderNames = new LinkedHashMap<>();
        for (String folder : FOLDERS) {
            for (String name : files.list(folder)) {
                files.file(folder + "/" + name + "/SKILL.md").ifPresent(item -> folderNames.putIfAbsent(item, name));
            }
        }
        Map<String, String> lines = new TreeMap<>();
        List<String> others = new ArrayList<>();
        folderNames.forEach((item, folderName) -> {
            if (lines.size() == MAX_DESCRIBED) {
                others.add(item.path());
                return;
            }
            String text = files.text(item);
            String name = Text.line(field(text, "name").orElse(folderName), 80);
            lines.putIfAbsent(
                    name,
                    "- " + name + " (" + item.path() + "): "
                            + Text.line(field(text, "description").orElse(""), 300) + "\n");
        });
        return lines.isEmpty()
                ? ""
                : "\n## Skills\nWhen one fits your task, read its file first.\n" + String.join("", lines.values())
                        + (others.isEmpty() ? "" : "More skills: " + Text.some(others, MAX_NAMED) + "\n");
    }

    /** Reads the key's own lines only, since other front matter is often not valid YAML. */
    private static Optional<String> field(String skill, String key) {
        Matcher front = FRONT_MATTER.matcher(skill);
        Matcher entry = Pattern.compile("(?md)^[\"']?" + key + "[\"']? *:(.*+(?:\\n(?:[ \\t].*+|$))*+)")
                .matcher(front.find() ? front.group(1) : "");
        if (!entry.find()) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(Documents.parse(entry.group().getBytes(UTF_8), "SKILL.md")
                    .get(key)
                    .uncut()
                    .ifPresent(DocumentNode::text));
        } catch (UserError notYaml) {
            // Descriptions often hold an unquoted colon.
            return Optional.of(entry.group(1));
        }
    }
}
