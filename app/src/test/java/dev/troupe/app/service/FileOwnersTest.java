package dev.troupe.app.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.Project;
import dev.troupe.workspace.git.Repository;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileOwnersTest {
    @Test
    void theLastMatchingRuleNamesTheOwners(@TempDir Path folder) throws Exception {
        try (Project project = new Project(folder)) {
            project.init(
                    "CODEOWNERS",
                    "# Owners\r\n* @core\r\n*.js @web dev@example.com\r\n/docs/* @docs\r\n**/logs @ops\r\n/apps/free\r\n");
            FileOwners owners = FileOwners.at(Repository.find(project.repo, project.environment), "HEAD");
            assertThat(Stream.of("a.py", "src/a.js", "docs/a.md", "docs/deep/a.md", "x/logs/a", "apps/free/a")
                            .map(owners::of))
                    .containsExactly(
                            List.of("@core"),
                            List.of("@web", "dev@example.com"),
                            List.of("@docs"),
                            List.of("@core"),
                            List.of("@ops"),
                            List.of());
        }
    }
}
