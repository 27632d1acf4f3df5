package dev.troupe.cluster.node;

import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.models.Models;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.workspace.shell.Sandbox;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What belongs to a node, whichever run it serves: its keys, its provider's address, its sandbox and its folder.
 *
 * @param catalogue holds the headers, bodies and key commands of the node's own config
 * @param log receives the messages for the node's operator
 */
record NodeEnvironment(
        Map<String, String> environment,
        Settings settings,
        ModelCatalogue catalogue,
        Sandbox sandbox,
        NodeFolder folder,
        Consumer<String> log) {

    /**
     * Returns the models for one run. They use the run's prices, windows and efforts, so that its budget means the
     * same on every node.
     */
    Models models(Map<String, ModelInfo> runsEntries, @Nullable String runsModel) {
        // --base-url belongs to one provider: that of the node's --model, or else that of the run's.
        String model = settings.isSet(Option.MODEL) ? settings.text(Option.MODEL) : runsModel;
        return new Models(environment, model, settings.text(Option.BASE_URL), catalogue.withEntries(runsEntries));
    }
}
