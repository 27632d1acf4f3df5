package dev.troupe.cluster.protocol;

import java.util.List;
import java.util.Map;

/**
 * What a node needs besides objects to check a repository out as its owner's git would.
 *
 * @param path of a submodule below the root, or ""
 * @param checkout its path on the coordinator
 * @param key equal from run to run, so that a node finds its mirror again
 * @param commit where the run starts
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
    /** Where among the files the user's global attributes go. */
    public static final String USERS_ATTRIBUTES = "info/users-attributes";
}
