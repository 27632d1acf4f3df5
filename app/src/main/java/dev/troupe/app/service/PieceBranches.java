package dev.troupe.app.service;

import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.workspace.git.Repository;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the branches of a split's pieces are now, since the user may have committed on them. One git process reads all. */
final class PieceBranches {
    private record Tip(String commit, String tree) {}

    private final RunFolder run;
    private final HandoverState state;
    private final Map<String, Tip> tips = new HashMap<>();

    PieceBranches(Repository repository, RunFolder run, HandoverState state, List<Piece> pieces) {
        this.run = run;
        this.state = state;
        String[] command = Stream.concat(
                        Stream.of("for-each-ref", "--format=%(refname:lstrip=2) %(objectname) %(tree)"),
                        pieces.stream().map(piece -> "refs/heads/" + piece.branch()))
                .toArray(String[]::new);
        repository
                .git()
                .text(command)
                .lines()
                .map(line -> line.split(" ", -1))
                .forEach(fields -> tips.put(fields[0], new Tip(fields[1], fields[2])));
    }

    /** Returns the commit of a piece's branch, or "" if it was deleted. */
    String commit(Piece piece) {
        Tip tip = tips.get(piece.branch());
        return tip == null ? "" : tip.commit();
    }

    /** Whether the user has given the piece's branch other files than those that the split verified. */
    boolean isChanged(Piece piece) {
        Tip tip = tips.get(piece.branch());
        return tip != null && isEdited(piece) && !tip.tree().equals(piece.tree());
    }

    /** Returns what to do about a branch with commits of the user's, which stops a split and a publish. Null if it has none. */
    @Nullable
    String obstacle(Piece piece) {
        return isEdited(piece) ? advice(run, piece.branch()) : null;
    }

    private boolean isEdited(Piece piece) {
        return !commit(piece).isEmpty() && !state.made(piece.branch(), commit(piece));
    }

    static String advice(RunFolder run, String branch) {
        return "the branch " + branch
                + " holds commits that no split made or verified. Set it aside with: git branch -m "
                + branch + " " + branch + "-edited. If you want those commits, cherry-pick them onto " + run.branch()
                + ", leave that branch, and verify it with: troupe resume " + run.id() + ". Then split again.";
    }
}
