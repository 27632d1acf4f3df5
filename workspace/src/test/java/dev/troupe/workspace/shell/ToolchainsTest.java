package dev.troupe.workspace.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real builds in the sandbox, with no network, and with the user's own home, where their toolchains are. */
class ToolchainsTest {
    private ShellFixture fixture;

    @BeforeEach
    void createEnvironment(@TempDir Path root) throws IOException {
        fixture = new ShellFixture(root.toRealPath(), "project");
        fixture.environment.putAll(System.getenv());
    }

    @AfterEach
    void deleteLinksAndLockedFolders() throws IOException {
        Folders.delete(fixture.root);
    }

    /** With Troupe's own POM it needs only what this build has already put in the local repository. */
    @Test
    void mavenCompilesAndTests() throws Exception {
        Shell shell = shellWith("mvn");
        write(
                "pom.xml",
                Files.readString(Path.of("../pom.xml"))
                        .replaceAll("(?s)<modules>.*</modules>|<packaging>pom</packaging>", ""));
        write("src/test/java/SampleTest.java", """
                class SampleTest {
                    @org.junit.jupiter.api.Test void writesATemporaryFile() throws Exception {
                        java.nio.file.Files.createTempFile("sample", "");
                    }
                }
                """);

        assertThat(fixture.output(
                        shell,
                        "MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -B -o -Dquick -Dmaven.repo.local=\"$1\" test",
                        System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository")))
                .contains("Tests run: 1, Failures: 0");
    }

    @Test
    void npmInstallsThroughItsCacheAndTests() throws Exception {
        Shell shell = shellWith("npm");
        write("library/package.json", "{\"name\": \"library\", \"version\": \"1.0.0\"}");
        write("library/index.js", "module.exports = 'from the library';");
        write("package.json", "{\"name\": \"sample\", \"scripts\": {\"test\": \"node test.js\"}}");
        write("test.js", "console.log(require('library'));");

        assertThat(fixture.output(shell, """
                export npm_config_offline=true npm_config_audit=false npm_config_update_notifier=false
                npm pack ./library && npm install ./library-1.0.0.tgz && npm test
                """)).contains("from the library");
    }

    @Test
    void pytestInACopiedEnvironmentTestsTheWorktreesCode() throws Exception {
        Shell shell = shellWith("python3");
        ShellFixture.require(
                fixture.plain()
                                .run(fixture.command("python3 -c 'import pip, pytest, venv'"))
                                .exit()
                        == 0,
                "pytest or pip is not installed");
        ShellFixture.write(fixture.checkout.resolve("src/sample.py"), "VALUE = 'checkout'\n");
        ShellFixture.write(fixture.checkout.resolve("pyproject.toml"), """
                [build-system]
                requires = []
                build-backend = "backend"
                backend-path = ["."]
                """);
        // As setuptools and hatchling do, it records the absolute path of src. Unlike them it needs no download.
        ShellFixture.write(fixture.checkout.resolve("backend.py"), """
                import os, zipfile
                def build_editable(folder, config_settings=None, metadata_directory=None):
                    name, info = "sample-1-py3-none-any.whl", "sample-1.dist-info/"
                    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
                        wheel.writestr("sample.pth", os.path.abspath("src"))
                        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: sample\\nVersion: 1\\n")
                        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
                        wheel.writestr(info + "RECORD", "")
                    return name
                """);
        fixture.output(fixture.plain(), """
                set -e; worktree=$PWD; cd "$1"
                python3 -m venv --without-pip .venv
                python3 -c 'import os, pip, pytest
                for module in pip, pytest: print(os.path.dirname(module.__path__[0]))' > "$(echo .venv/lib/*/site-packages)/tools.pth"
                .venv/bin/python -m pip install -q --disable-pip-version-check --no-index --no-build-isolation -e .
                cp -a .venv "$worktree"
                """, fixture.checkout.toString());
        write("src/sample.py", "VALUE = 'worktree'\n");
        write("test_sample.py", "import sample\ndef test_value(tmp_path): assert sample.VALUE == 'worktree'\n");
        String pytest = "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 .venv/bin/python -m pytest -q";

        assertThat(fixture.output(shell, pytest)).contains("1 passed");
        assertThat(fixture.plain().run(fixture.command(pytest)).output()).contains("'checkout' == 'worktree'");
    }

    @Test
    void goBuildsAndTests() throws Exception {
        Shell shell = shellWith("go");
        write("go.mod", "module sample\n");
        write("sample_test.go", "package sample\nimport \"testing\"\nfunc TestFolder(t *testing.T) { t.TempDir() }\n");

        // Nearly all of the time goes on the standard library, which compiles quicker unoptimised.
        assertThat(fixture.output(
                        shell, "GOGC=400 CGO_ENABLED=0 go test -vet=off -gcflags='all=-N -l -dwarf=false' ./..."))
                .startsWith("ok");
    }

    private Shell shellWith(String program) {
        ShellFixture.require(Programs.onPath(program, fixture.environment).isPresent(), program + " is not installed");
        Sandbox sandbox = Sandbox.detect(fixture.environment, fixture.state);
        ShellFixture.require(
                sandbox instanceof Bubblewrap, "needs bubblewrap, but the sandbox is " + sandbox.description());
        return fixture.shell(sandbox);
    }

    private void write(String file, String content) throws IOException {
        ShellFixture.write(fixture.worktree.resolve(file), content);
    }
}
