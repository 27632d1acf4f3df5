package dev.troupe.app.service;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds, opens and updates pull requests through GitHub's program gh. */
record PullRequests(UserPrograms programs, Optional<String> repository) {
    private static final int NOT_LOGGED_IN = 4;

    record Existing(String url, String state) {
        boolean isOpen() {
            return !state.equals("MERGED") && !state.equals("CLOSED");
        }
    }

    /** Returns the branch's open pull request, or else its newest, or null. A fork's branch of that name does not count. */
    @Nullable
    Existing find(String branch) throws IOException, InterruptedException {
        String listed = gh("list", "--head", branch, "--state", "all", "--json", "url,state,isCrossRepository");
        JsonNode all;
        try {
            all = Json.MAPPER.readTree(listed);
        } catch (IOException e) {
            throw new PublishFailure("gh pr list did not answer in JSON: " + Text.line(listed, 200) + "\nUpgrade gh.");
        }
        return all.valueStream()
                .filter(found -> !found.path("isCrossRepository").asBoolean())
                .map(found -> new Existing(
                        found.path("url").asText(), found.path("state").asText()))
                .min(Comparator.comparing(found -> !found.isOpen()))
                .orElse(null);
    }

    /**
     * Opens a draft, and returns its address.
     *
     * @param base null for the repository's default branch
     */
    String create(String branch, @Nullable String base, String title, Path body)
            throws IOException, InterruptedException {
        String output = gh(withText(List.of("create", "--draft", "--head", branch), base, title, body));
        return output.strip().lines().reduce("", (earlier, later) -> later);
    }

    /** @param base null to leave it as it is */
    void update(Existing existing, @Nullable String base, String title, Path body)
            throws IOException, InterruptedException {
        gh(withText(List.of("edit", existing.url()), base, title, body));
    }

    private static String[] withText(List<String> start, @Nullable String base, String title, Path body) {
        List<String> arguments = new ArrayList<>(start);
        arguments.addAll(base == null ? List.of() : List.of("--base", base));
        arguments.addAll(List.of("--title", title, "--body-file", body.toString()));
        return arguments.toArray(String[]::new);
    }

    private String gh(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("gh", "pr"));
        command.addAll(List.of(arguments));
        repository.ifPresent(name -> command.addAll(List.of("--repo", name)));
        UserPrograms.Outcome outcome = programs.run(Map.of("GH_PROMPT_DISABLED", "1"), command);
        if (outcome.exit() == 0) {
            return outcome.output();
        }
        String cure = "Check that gh works in this repository with: gh repo view";
        if (outcome.exit() == NOT_LOGGED_IN || outcome.errors().matches("(?s).*(gh auth login|HTTP 401).*")) {
            cure = "If the remote is on GitHub, log in with: gh auth login";
        } else if (outcome.errors().contains("Draft pull requests are not supported")) {
            cure = "Open it by hand, as one that is no draft. Later calls will update it.";
        }
        throw new PublishFailure("gh pr " + arguments[0] + " failed:\n" + outcome.complaint() + "\n" + cure);
    }
}
