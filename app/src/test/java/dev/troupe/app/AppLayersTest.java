package dev.troupe.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.troupe.app.cli.Command;
import dev.troupe.coordinator.launch.RecoveredRun;
import dev.troupe.coordinator.launch.RunControl;
import org.junit.jupiter.api.Test;

class AppLayersTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.troupe.app");

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("main")
                .definedBy("dev.troupe.app")
                .layer("cli")
                .definedBy("dev.troupe.app.cli..")
                .layer("web")
                .definedBy("dev.troupe.app.web..")
                .layer("mcp")
                .definedBy("dev.troupe.app.mcp..")
                .layer("terminal")
                .definedBy("dev.troupe.app.terminal..")
                .layer("service")
                .definedBy("dev.troupe.app.service..")
                .layer("view")
                .definedBy("dev.troupe.app.view..")
                .whereLayer("main")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("web")
                .mayOnlyAccessLayers("service", "view")
                .whereLayer("mcp")
                .mayOnlyAccessLayers("service", "view")
                .whereLayer("terminal")
                .mayOnlyAccessLayers("view")
                .whereLayer("service")
                .mayOnlyAccessLayers("view")
                .whereLayer("view")
                .mayNotAccessAnyLayer()
                .check(CLASSES);
    }

    @Test
    void onlyTheServiceSteersOrResumesARun() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.troupe.app.service..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(RunControl.class, RecoveredRun.class)
                .check(CLASSES);
    }

    @Test
    void noCommandCallsAnother() {
        assertThat(CLASSES.stream().filter(type -> type.isAssignableTo(Command.class) && !type.isInterface()))
                .isNotEmpty()
                .allSatisfy(command -> assertThat(command.getAccessesFromSelf())
                        .noneMatch(access -> !access.getTargetOwner().equals(command)
                                && access.getTargetOwner().isAssignableTo(Command.class)
                                && !access.getTargetOwner().isInterface()));
    }
}
