package dev.troupe.cluster.protocol;

import java.util.List;
import java.util.Map;

/**
 * What a node needs, besides git objects, to check a repository out in the same way as the user's git would.
 *
 * @param path the path of a submodule below the root, or "" for the repository itself
 * @param checkout the repository's path on the coordinator
 * @param key stays the same from run to run, so that a node finds its mirror again
 * @param commit the commit at which the run starts
 * @param files the text of files in the git directory, by path
 * @param refs the branches and tags in that commit's history
 */
public record CheckoutSettings(
        String path,
        String checkout,
        String key,
        String commit,
        String objectFormat,
        Map<String, String> config,
        Map<String, String> files,
        Map<String, String> refs,
        List<CheckoutSettings> submodules) {
    /** The path in {@code files} that holds the user's global attributes. */
    public static final String USERS_ATTRIBUTES = "info/users-attributes";
}
