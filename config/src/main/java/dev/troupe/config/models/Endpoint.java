package dev.troupe.config.models;

import java.net.URI;
import java.util.Map;

/**
 * Where the requests for one model go.
 *
 * @param id the model's name at the provider
 * @param uri the whole address to post to
 * @param headers what the provider needs on each request, the key included
 * @param official whether this is the provider's own address, where its optional features are known to work
 */
public record Endpoint(Provider provider, String id, URI uri, Map<String, String> headers, boolean official) {
    /** The address without its query, which may hold a secret. */
    public String address() {
        return uri.getScheme() + "://" + uri.getRawAuthority() + uri.getRawPath();
    }

    @Override
    public String toString() {
        return provider.label() + "/" + id + " at " + address();
    }
}
