package dev.troupe.coordinator.plan;

import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan's {@code commit_message}. */
public final class CommitTemplate {
    private static final int MAX_CHARACTERS = 2000;
    private static final int MAX_VALUE_CHARACTERS = 200;
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{ *([^{} ]*) *}}");
    private static final List<String> NAMES = List.of("title", "task", "goal");

    private CommitTemplate() {}

    static String check(String template) {
        if (template.length() > MAX_CHARACTERS) {
            throw new UserError("it has more than " + Text.count(MAX_CHARACTERS, "character") + ". Shorten it.");
        }
        for (Matcher found = PLACEHOLDER.matcher(template); found.find(); ) {
            if (!NAMES.contains(found.group(1))) {
                throw new UserError("there is no placeholder " + Text.line(found.group(), 40)
                        + ". Use {{title}}, {{task}} or {{goal}}.");
            }
        }
        return template;
    }

    /** Returns the template of the newest plan that has one, or null. */
    public static @Nullable String of(RunState run) {
        return run.planning().accepted().stream()
                .flatMap(authored -> Stream.ofNullable(authored.plan().commitMessage()))
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    /** Each value is put on one line. With no template, the result is the title. */
    public static String fill(@Nullable String template, String title, String task, String goal) {
        List<String> values = List.of(title, task, goal);
        return PLACEHOLDER
                .matcher(template == null ? "{{title}}" : template.strip())
                .replaceAll(found -> Matcher.quoteReplacement(
                        Text.line(values.get(NAMES.indexOf(found.group(1))), MAX_VALUE_CHARACTERS)));
    }
}
