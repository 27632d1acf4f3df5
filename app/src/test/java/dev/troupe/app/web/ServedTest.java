package dev.troupe.app.web;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.ProjectTest;
import dev.troupe.state.journal.RunFolder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a repository, a scripted model and a server. */
abstract class ServedTest extends ProjectTest {
    FakeModelServer model;
    Served api;

    @BeforeEach
    void serve() {
        model = project.init().serve();
        api = new Served(project);
    }

    @AfterEach
    void stop() {
        api.close();
    }

    RunFolder generate(int shards, int steps) {
        return GeneratedRun.write(api.runs(), project.git("rev-parse", "HEAD"), shards, steps);
    }
}
