package dev.troupe.app.service;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.RunEvent.BranchPushed;
import dev.troupe.state.event.RunEvent.PushStarted;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Pushes to one remote. A branch there is replaced only if it is at a commit that this run pushed, and only while it
 * still is. Each push is journalled before it starts, so a commit is known for the run's own even after a kill.
 */
final class Remote {
    private static final String HEADS = "refs/heads/";

    private final Repository repository;
    private final UserPrograms programs;
    private final String name;
    private final String url;
    private final boolean isOnlyOne;
    private final Map<String, String> heads = new HashMap<>();

    Remote(Repository repository, UserPrograms programs, String name) {
        List<String> all = repository.git().text("remote").lines().toList();
        if (!all.contains(name)) {
            throw new UserError("this repository has no remote '" + Text.line(name, 60) + "'. "
                    + (all.isEmpty()
                            ? "Add one with: git remote add origin URL"
                            : "Name one with --remote: " + Text.some(all, 10)));
        }
        this.repository = repository;
        this.programs = programs;
        this.name = name;
        this.url = repository.git().text("remote", "get-url", "--push", "--", name);
        this.isOnlyOne = all.size() == 1;
    }

    /** Returns HOST/OWNER/REPO if gh could take another remote for the repository, and this one's address has that form. */
    Optional<String> repositoryForGh() {
        Matcher parts = Pattern.compile(
                        "(?:\\w+://)?(?:[^/]*@)?([\\w-][\\w.-]*)(?::\\d+/|[:/])([\\w.-]+/[\\w.-]+?)(?:\\.git)?/?")
                .matcher(url);
        return !isOnlyOne && url.contains(":") && parts.matches()
                ? Optional.of(parts.group(1) + "/" + parts.group(2))
                : Optional.empty();
    }

    /** Asks where the remote's branches are. */
    void refresh() throws IOException, InterruptedException {
        UserPrograms.Outcome listed = programs.run("git", "ls-remote", "--heads", "--", url);
        if (listed.exit() != 0) {
            throw new PublishFailure("the remote " + name + " cannot be reached:\n" + listed.complaint()
                    + "\nCheck its address, your network and your access with: git ls-remote " + name);
        }
        listed.output()
                .lines()
                .map(line -> line.split("\t" + HEADS, 2))
                .filter(fields -> fields.length == 2)
                .forEach(fields -> heads.put(fields[1], fields[0]));
    }

    boolean has(String branch) {
        return heads.containsKey(branch);
    }

    /** Returns the commits at which others have had this branch: now, or when an earlier push added to it. */
    List<String> foreignTips(HeldRun run, String branch) {
        List<PushStarted> earlier = run.handover().pushes().stream()
                .filter(push -> push.branch().equals(branch))
                .toList();
        Stream<String> now = Stream.ofNullable(heads.get(branch))
                .filter(there ->
                        earlier.stream().noneMatch(push -> push.commit().equals(there)));
        return Stream.concat(now, earlier.stream().flatMap(push -> Stream.ofNullable(push.over())))
                .toList();
    }

    /** @param source the local commit of which {@code commit} is the signed copy, or else the same commit */
    void push(HeldRun run, String branch, String source, String commit) throws IOException, InterruptedException {
        String there = heads.get(branch);
        if (commit.equals(there)) {
            return;
        }
        List<String> foreign = foreignTips(run, branch);
        boolean replaces = there != null && !repository.commits().isAncestor(there, commit);
        if (replaces && !foreign.stream().allMatch(tip -> repository.commits().isAncestor(tip, commit))) {
            String own = run.folder().branch();
            throw new PublishFailure(branch + " on " + name
                    + " has commits that this run did not push, so it was left as it is."
                    + " Look at them with: git fetch " + name + " " + branch + " && git log FETCH_HEAD\n"
                    + (branch.equals(own)
                            ? "To keep them, merge them into your " + own + " and resume the run. To give them up,"
                            : "To keep them, cherry-pick them onto " + own
                                    + ", resume the run and split it again. In any case,")
                    + " delete the branch on " + name + ".");
        }
        run.append(
                new PushStarted(name, branch, source, commit, there != null && foreign.contains(there) ? there : null));
        UserPrograms.Outcome pushed = programs.run(
                "git",
                "push",
                "--no-follow-tags",
                "--recurse-submodules=no",
                "--force-with-lease=" + HEADS + branch + ":" + requireNonNullElse(there, ""),
                "--",
                name,
                commit + ":" + HEADS + branch);
        if (pushed.exit() != 0) {
            throw new PublishFailure("the push of " + branch + " to " + name + " failed:\n" + pushed.complaint() + "\n"
                    + cureFor(pushed.errors()));
        }
        heads.put(branch, commit);
        run.append(new BranchPushed(name, branch, commit));
    }

    private static String cureFor(String errors) {
        if (errors.contains("stale info")) {
            return "Someone moved that branch just now, and it was left as it is.";
        } else if (errors.contains("[remote rejected]")) {
            return "The server refused it, for the reason above. Meet that rule, or push to a fork with --remote.";
        }
        return "Check that you may write there, and that your pre-push hook passes if you have one.";
    }
}
