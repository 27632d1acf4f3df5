package dev.troupe.coordinator.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.agent.git.Git;
import dev.troupe.agent.git.Repository;
import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.Knowledge;
import dev.troupe.agent.runtime.Workshop;
import dev.troupe.agent.shell.Sandbox;
import dev.troupe.config.Secrets;
import dev.troupe.state.RunFolder;
import dev.troupe.state.memory.Memories;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostTest {
    @Test
    void anAttemptThatANodeNoLongerHoldsCanNeitherRememberNorCallATool(@TempDir Path folder) {
        Map<String, String> environment = Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString());
        Git.in(folder, environment).text("init", "-q");
        Repository repository = Repository.find(folder, environment);
        RunFolder run = repository.runs().create();
        try (Workshop workshop = Workshop.open(
                repository,
                run,
                new Secrets(environment, List.of()),
                Sandbox.none(),
                Knowledge.of(repository, run.id()),
                ExternalTools.NONE)) {
            Home home = new Home(null, workshop, null, null, null, null, null, false, null, null, null);
            Post post = new Post(home, new Origin(workshop, "HEAD"));

            for (Message message : List.of(
                    new Message.Remember("a", 1, "A stale fact.", Map.of(), null),
                    new Message.CallTool("a", 1, "wiki__edit", "{}", 1000))) {
                assertThatThrownBy(() -> post.handle(message).join()).hasMessageContaining("attempt 1 of a is over");
            }
            assertThat(new Memories(repository.runs()).list()).isEmpty();
        }
    }
}
