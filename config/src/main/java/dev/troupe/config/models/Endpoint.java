package dev.troupe.config.models;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.util.Map;

/**
 * Where the requests for one model go.
 *
 * @param id the model's name at the provider
 * @param uri the whole address to post to
 * @param headers what the provider needs on each request, the key included
 * @param options what the user adds to each request
 * @param official whether this is the provider's own address, where its optional features are known to work
 */
public record Endpoint(
        Provider provider, String id, URI uri, Map<String, String> headers, RequestOptions options, boolean official) {
    /** In a header's value, this stands for the key that the model's key command prints. */
    public static final String COMMAND_KEY = "${key}";

    public static boolean fitsHeader(String value) {
        return value.chars().allMatch(c -> c >= ' ' && c <= '~');
    }

    /** Merges the user's own fields into a request. */
    public ObjectNode withUserFields(ObjectNode request) {
        return RequestOptions.merge(request, options.body(), false);
    }

    /** The address without its query, which may hold a secret. */
    public String address() {
        return uri.getScheme() + "://" + uri.getRawAuthority() + uri.getRawPath();
    }

    @Override
    public String toString() {
        return provider.label() + "/" + id + " at " + address();
    }
}
