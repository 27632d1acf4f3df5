package dev.troupe.coordinator.runtime;

import dev.troupe.config.settings.Settings;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;

/** The cluster as a run sees it. The cluster module implements this, and a run on one machine loads none of that. */
public interface WorkerNodes extends AutoCloseable {
    interface Connector {
        /**
         * @param folder holds the cluster's certificates
         * @param known the addresses of the nodes that have served this run before
         */
        WorkerNodes join(Path folder, Settings settings, Set<String> known, Consumer<String> notice);
    }

    /**
     * Starts to connect to nodes and to answer their requests.
     *
     * @return a worker that runs the tasks' agents on nodes, and leaves all other agents to {@code local}
     */
    Worker serve(CoordinatorServices services, BackgroundActorSystem actors, Worker local);

    @Override
    void close();
}
