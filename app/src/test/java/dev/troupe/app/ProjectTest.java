package dev.troupe.app;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a {@link Project} of its own. */
@Timeout(240)
public abstract class ProjectTest {
    protected Project project;

    @BeforeEach
    void createProject(@TempDir Path folder) throws IOException {
        project = new Project(folder);
    }

    @AfterEach
    void closeProject() {
        project.close();
    }
}
