package dev.troupe.app.service;

import dev.troupe.config.settings.Option;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a user of a server chooses for one start or resume.
 *
 * @param planOnly whether the run stops once it has a plan
 * @param options values as they would be typed after each option's flag
 * @param params the values of a plan's params
 * @param basedOn the {@link PlanEdits#version} that the user saw when choosing, or null
 */
public record RunChoices(
        boolean planOnly,
        Map<Option, List<String>> options,
        Map<String, String> params,
        @Nullable String basedOn) {
    public static final RunChoices NONE = new RunChoices(false, Map.of(), Map.of(), null);
}
