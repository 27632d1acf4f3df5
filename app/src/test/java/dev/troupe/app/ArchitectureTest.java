package dev.troupe.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.time.Clock;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String[] PURE = {
        "dev.troupe.state.run", "dev.troupe.agent.loop", "dev.troupe.coordinator.machine"
    };
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("dev.troupe");

    @Test
    void eachModuleUsesOnlyThoseBeforeIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("config")
                .definedBy("dev.troupe.config..")
                .layer("state")
                .definedBy("dev.troupe.state..")
                .layer("agents")
                .definedBy("dev.troupe.agent..")
                .layer("coordinator")
                .definedBy("dev.troupe.coordinator..")
                .layer("app")
                .definedBy("dev.troupe.app..")
                .whereLayer("config")
                .mayNotAccessAnyLayer()
                .whereLayer("state")
                .mayOnlyAccessLayers("config")
                .whereLayer("agents")
                .mayOnlyAccessLayers("config", "state")
                .whereLayer("coordinator")
                .mayOnlyAccessLayers("config", "state", "agents")
                .check(CLASSES);
    }

    @Test
    void theTwoEndsOfAClusterDoNotUseEachOther() {
        slices().matching("dev.troupe.cluster.(coordinator|node)")
                .should()
                .notDependOnEachOther()
                .check(CLASSES);
    }

    @Test
    void thePackagesOfConfigStateAndClusterFormNoCycle() {
        slices().matching("dev.troupe.(config|support|state|cluster).(*)")
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void thePackagesOfTheAgentFormNoCycle() {
        slices().matching("dev.troupe.agent.(*)..").should().beFreeOfCycles().check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage("dev.troupe.agent.model")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.troupe.agent.model.*")
                .check(CLASSES);
    }

    @Test
    void theStateMachinesKnowNoActorsFilesProcessesOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.pekko..",
                        "org.rocksdb..",
                        "java.nio.file..",
                        "java.net..",
                        "dev.troupe.agent.git..",
                        "dev.troupe.agent.shell..")
                .orShould()
                .accessClassesThat()
                .belongToAnyOf(
                        System.class, Thread.class, ProcessBuilder.class, Instant.class, Clock.class, Random.class)
                .check(CLASSES);
    }

    @Test
    void onlyTheJournalKnowsRocksDbAndOnlyOneReaderKnowsJGit() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.troupe.state.journal")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.rocksdb..")
                .check(CLASSES);
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.JGitRevision.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.eclipse.jgit..")
                .check(CLASSES);
    }
}
