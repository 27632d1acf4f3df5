package dev.troupe.workspace.git;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Set;

/** A tree cannot tell {@code git rm --cached} from a deletion, so a snapshot's message names what was only untracked. */
public final class UntrackedTrailers {
    private static final String TRAILER = "Troupe-Untracked: ";

    private UntrackedTrailers() {}

    /** The end of a snapshot's message. */
    public static String trailers(Collection<String> paths) {
        return paths.stream()
                .map(path -> TRAILER + URLEncoder.encode(path, StandardCharsets.UTF_8) + "\n")
                .collect(joining("", paths.isEmpty() ? "" : "\n", ""));
    }

    /** All that the tasks of a run have untracked since {@code start}. */
    static Set<String> in(Repository repository, String run, String start) {
        return repository
                .git()
                .text("rev-list", "--format=%b", "--glob=" + Refs.pin(run, "work/*"), "^" + start)
                .lines()
                .filter(line -> line.startsWith(TRAILER))
                .map(line -> URLDecoder.decode(line.substring(TRAILER.length()), StandardCharsets.UTF_8))
                .collect(toSet());
    }
}
