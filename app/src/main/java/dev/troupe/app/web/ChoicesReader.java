package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.service.RunChoices;
import dev.troupe.app.view.SettingsView;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.settings.Option;
import dev.troupe.support.text.UserError;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads {@code plan_only}, {@code options}, {@code params} and {@code based_on} from the body of a start or a resume. */
final class ChoicesReader {
    private static final List<Option> REPEATABLE = List.of(Option.VERIFY, Option.ALLOW);

    /** The sandbox, the approvals, the provider's address and the like stay as the server or the run has them. */
    private static final List<Option> OFFERED = Stream.of(SettingsView.LIMITS, REPEATABLE, List.of(Option.SAMPLE))
            .flatMap(List::stream)
            .toList();

    private ChoicesReader() {}

    static RunChoices read(JsonNode body) {
        DocumentNode given = ApiRequest.field(body, "options");
        given.allowOnly(OFFERED.stream().map(Option::key).toList());
        Map<Option, List<String>> options = new EnumMap<>(Option.class);
        for (Option option : OFFERED) {
            DocumentNode value = given.get(option.key());
            if (value.isPresent()) {
                options.put(option, REPEATABLE.contains(option) ? value.texts() : List.of(value.text()));
            }
        }
        Map<String, String> params = new LinkedHashMap<>();
        ApiRequest.field(body, "params").fields().forEach((name, value) -> params.put(name, value.textOrBlank()));
        if (!params.isEmpty() && !body.hasNonNull("plan")) {
            throw new UserError("params gives values to the params of a plan, so it needs plan.");
        }
        return new RunChoices(
                ApiRequest.field(body, "plan_only").flag(),
                options,
                params,
                ApiRequest.field(body, "based_on").ifPresent(DocumentNode::text));
    }
}
