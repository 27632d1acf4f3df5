package dev.troupe.cluster.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.KnowledgeStore;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.cluster.protocol.Message;
import dev.troupe.config.settings.Secrets;
import dev.troupe.coordinator.runtime.CoordinatorServices;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.memory.Memories;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeConnectionTest {
    @Test
    void anAttemptThatANodeNoLongerHoldsCanNeitherRememberNorCallATool(@TempDir Path folder) {
        Map<String, String> environment = Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString());
        Git.in(folder, environment).text("init", "-q");
        Repository repository = Repository.find(folder, environment);
        RunFolder run = repository.runs().create();
        try (RunResources resources = RunResources.open(
                repository,
                run,
                new Secrets(environment, List.of()),
                Sandbox.none(),
                KnowledgeStore.of(repository, run.id()),
                ExternalTools.NONE)) {
            CoordinatorServices services =
                    new CoordinatorServices(null, resources, null, null, null, null, null, false, null, null, null);
            NodeConnection node = new NodeConnection(services, new RepositoryServer(resources, "HEAD"));

            for (Message message : List.of(
                    new Message.Remember("a", 1, "A stale fact.", Map.of(), null),
                    new Message.CallTool("a", 1, "wiki__edit", "{}", 1000))) {
                assertThatThrownBy(() -> node.handle(message).join()).hasMessageContaining("attempt 1 of a is over");
            }
            assertThat(new Memories(repository.runs()).list()).isEmpty();
        }
    }
}
