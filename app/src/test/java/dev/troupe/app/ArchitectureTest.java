package dev.troupe.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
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
        List<String> roots =
                List.of("support", "config", "state", "workspace", "agent", "coordinator", "cluster", "app");
        for (int i = 0; i < roots.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage("dev.troupe." + roots.get(i) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(roots.stream()
                            .skip(i + 1L)
                            .map(root -> "dev.troupe." + root + "..")
                            .toArray(String[]::new))
                    .check(CLASSES);
        }
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(CLASSES.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void theTwoEndsOfAClusterDoNotUseEachOther() {
        slices().matching("dev.troupe.cluster.(coordinator|node)")
                .should()
                .notDependOnEachOther()
                .check(CLASSES);
    }

    @Test
    void thePackagesFormNoCycle() {
        slices().matching("dev.troupe.(**)").should().beFreeOfCycles().check(CLASSES);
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
                        "dev.troupe.workspace.git..",
                        "dev.troupe.workspace.shell..")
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
                .haveNameNotMatching(".*\\.(JGitRevision|LineEdit|QuotedPaths).*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.eclipse.jgit..")
                .check(CLASSES);
    }
}
