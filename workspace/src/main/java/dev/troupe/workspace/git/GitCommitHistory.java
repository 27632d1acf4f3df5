package dev.troupe.workspace.git;

import java.util.ArrayList;
import java.util.List;

/** The history of a real repository. */
public record GitCommitHistory(Repository repository) implements CommitHistory {
    private static final String FORMAT = "--format=%H%x00%P%x00%an%x00%ae%x00%ad%x00%B%x00";
    private static final int FIELDS = 6;

    @Override
    public List<Commit> commits(String tip, List<String> excluded) {
        List<String> arguments = new ArrayList<>(List.of(
                "rev-list", "--first-parent", "--reverse", "--no-commit-header", "--date=raw", "--encoding=UTF-8"));
        arguments.addAll(List.of(FORMAT, tip, "--not"));
        arguments.addAll(excluded);
        String[] fields =
                repository.git().text(arguments.toArray(String[]::new)).split("\0", -1);
        List<Commit> commits = new ArrayList<>();
        for (int at = 0; at + FIELDS < fields.length; at += FIELDS) {
            commits.add(new Commit(
                    fields[at].strip(),
                    fields[at + 1].isEmpty() ? List.of() : List.of(fields[at + 1].split(" ", -1)),
                    new Author(fields[at + 2], fields[at + 3], fields[at + 4]),
                    fields[at + 5]));
        }
        return commits;
    }

    @Override
    public String copy(Commit original, String tree, List<String> parents) {
        List<String> arguments = new ArrayList<>(List.of("commit-tree", "--no-gpg-sign", tree));
        parents.forEach(parent -> arguments.addAll(List.of("-p", parent)));
        return repository
                .git()
                .configured(repository.identity())
                .configured("i18n.commitEncoding=UTF-8")
                .withVariable("GIT_AUTHOR_NAME", original.author().name())
                .withVariable("GIT_AUTHOR_EMAIL", original.author().email())
                .withVariable("GIT_AUTHOR_DATE", "@" + original.author().date())
                .fed(original.message())
                .text(arguments.toArray(String[]::new));
    }

    @Override
    public String patch(String commit) {
        return repository.git().text("diff-tree", "-r", "-p", "-M", commit + "^", commit);
    }
}
