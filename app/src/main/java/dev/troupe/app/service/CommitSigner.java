package dev.troupe.app.service;

import static java.util.stream.Collectors.joining;

import dev.troupe.state.event.RunEvent.PushStarted;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Makes signed copies of commits, with the same files, authors and messages. A run does not sign as it lands, because
 * a key that asks for its passphrase would stop a run that nobody watches.
 */
final class CommitSigner {
    private final Repository repository;
    private final UserPrograms programs;

    /** The signed copy of each commit that has one. */
    private final Map<String, String> signed = new HashMap<>();

    /** @param earlier their signed copies are used again, so that an unchanged branch needs no push */
    CommitSigner(Repository repository, UserPrograms programs, List<PushStarted> earlier) {
        this.repository = repository;
        this.programs = programs;
        earlier.stream()
                .filter(push -> !push.source().equals(push.commit()))
                .filter(push -> repository.commits().exist(List.of(push.source(), push.commit())))
                .forEach(push -> signed.put(push.source(), push.commit()));
    }

    /**
     * Returns the signed copy of {@code tip}, whose history is signed too.
     *
     * @param kept commits that stay as they are, with their history
     */
    String sign(String tip, List<String> kept) throws IOException, InterruptedException {
        List<String> history = history(tip, kept.stream());
        for (String commit :
                history(tip, Stream.concat(kept.stream(), history.stream().filter(signed::containsKey)))) {
            signed.put(commit, copy(commit));
        }
        return copyOf(tip);
    }

    private List<String> history(String tip, Stream<String> excluded) {
        return repository
                .git()
                .fed(excluded.map(commit -> "^" + commit + "\n").collect(joining("", tip + "\n", "")))
                .text("rev-list", "--reverse", "--topo-order", "--ignore-missing", "--stdin")
                .lines()
                .toList();
    }

    private String copyOf(String commit) {
        return signed.getOrDefault(commit, commit);
    }

    private String copy(String commit) throws IOException, InterruptedException {
        String[] fields = repository
                .git()
                .text("rev-list", "-1", "--no-commit-header", "--format=%T%n%P%n%an%n%ae%n%aI%n%B", commit)
                .split("\n", 6);
        Path message = Files.writeString(programs.scratch().resolve("message"), fields[5].stripTrailing() + "\n");
        List<String> command = new ArrayList<>(List.of("git"));
        repository.identity().forEach((key, value) -> command.addAll(List.of("-c", key + "=" + value)));
        command.addAll(List.of("commit-tree", "-S", "-F", message.toString(), fields[0]));
        Stream.of(fields[1].split(" ", -1)).forEach(parent -> command.addAll(List.of("-p", copyOf(parent))));
        UserPrograms.Outcome made = programs.run(
                Map.of("GIT_AUTHOR_NAME", fields[2], "GIT_AUTHOR_EMAIL", fields[3], "GIT_AUTHOR_DATE", fields[4]),
                command);
        if (made.exit() != 0) {
            throw new PublishFailure("commit.gpgsign is set, and git could not sign a commit:\n" + made.complaint()
                    + "\nUnlock your key, or check user.signingkey and gpg.format.");
        }
        return made.output().strip();
    }
}
