package dev.troupe.cluster.node;

import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.config.models.Models;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.workspace.shell.Sandbox;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a node brings of its own, whichever run it serves: keys, the provider's address, a sandbox and a folder.
 *
 *
 * @param log hears what the node's operator should know
 */
record NodeEnvironment(
        Map<String, String> environment, Settings settings, Sandbox sandbox, NodeFolder folder, Consumer<String> log) {

    /** Prices and windows are the run's, so that its budget means the same on every node. */
    Models models(ModelCatalogue catalogue, @Nullable String runsModel) {
        // --base-url belongs to one provider: that of the node's --model, or else that of the run's.
        String model = settings.isSet(Option.MODEL) ? settings.text(Option.MODEL) : runsModel;
        return new Models(environment, model, settings.text(Option.BASE_URL), catalogue);
    }
}
