package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a kill leaves of an apply, a start and a gc. */
class CutOffTest extends CheckoutFixture {
    @Test
    void aKilledApplyLosesNoEditAndTheNextOneFinishes() throws Exception {
        List<String> names = IntStream.range(100, 400).mapToObj(n -> "f" + n).toList();
        names.forEach(name -> project.put(name, "old " + name + "\n" + LINES));
        project.init("z-moved", LINES.toUpperCase(Locale.ROOT), "swap", "s\n");
        run(command("perl -pi -e 's/old/new/' f*; mv z-moved a-moved; rm swap; mkdir swap; touch swap/in"))
                .expect(0);
        sh("echo MINE | tee -a f* z-moved; chmod 600 f100");
        Path first = project.repo.resolve("f100");

        Process apply = project.start("apply");
        while (apply.isAlive() && !Files.readString(first).startsWith("new")) {
            Thread.onSpinWait();
        }
        apply.destroyForcibly().waitFor();

        assertThat(sh("grep -L MINE f* *-moved || true")).isEmpty();
        apply();
        for (String name : names) {
            assertThat(project.repo.resolve(name)).hasContent("new " + name + "\n" + LINES + "MINE\n");
        }
        assertThat(sh("tail -1 a-moved; ls -A | grep -v '^f'; ls swap; find f100 -perm 600"))
                .isEqualTo("MINE\n.git\na-moved\nswap\nin\nf100\n");
    }

    @Test
    void anApplyThatStopsBetweenARemovalAndItsRenameIsFinishedWithTheUsersEdit() {
        project.init("was/file", LINES);
        run(command("mv was/file x; rmdir was; mv x was")).expect(0);
        sh("echo MINE >> was/file; mkfifo was/pipe");

        assertThat(project.troupe("apply").expect(2).err()).contains("apply again");
        sh("rm was/pipe");
        apply();

        assertThat(read("was")).isEqualTo(LINES + "MINE\n");
    }

    @Test
    void gcRemovesWhatAFailedStartLeft() {
        project.init();
        sh("mkdir -p .git/refs; touch .git/refs/troupe");
        assertThat(project.runPlan(command("true")).code()).isNotZero();
        assertThat(sh("rm .git/refs/troupe; ls .git/troupe/runs")).isNotEmpty();

        project.troupe("gc").expect(0);

        assertThat(sh("ls .git/troupe/runs")).isEmpty();
    }

    @Test
    void killingTheProcessGroupOfGcLeavesNoLock() throws Exception {
        project.init();
        run(command("touch a")).expect(0);
        // This git stops with the lock in hand, until the test lets it go on.
        project.put("../bin/git", """
                #!/bin/sh
                case "$*" in *update-ref*) touch .git/packed-refs.lock; %s; rm .git/packed-refs.lock; exit;; esac
                PATH=${PATH#*:} exec git "$@"
                """.formatted(awaiting("go")));
        sh("chmod +x ../bin/git");
        project.environment.put("PATH", project.scratch + "/bin:" + project.environment.get("PATH"));
        Path lock = project.repo.resolve(".git/packed-refs.lock");

        Process gc = project.startUnder(List.of("perl", "-e", "setpgrp; exec @ARGV"), "gc", "latest");
        Project.await("the lock", () -> Files.exists(lock));
        sh("kill -9 -- -" + gc.pid() + "; touch ../go");

        Project.await("the lock's end", () -> !Files.exists(lock));
        assertThat(gc.waitFor()).isEqualTo(137);
    }
}
