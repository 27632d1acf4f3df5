package dev.troupe.app.terminal;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.ProjectTest;
import dev.troupe.app.view.EventText;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.EventKinds;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.run.RunState;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class LiveViewTest extends ProjectTest {
    /** The frames of a real run at the moment when all of its agents wait for their third reply. */
    private Function<LiveView.Size, String> frames(boolean colour) {
        FakeModelServer model =
                project.init("a1.txt", "a", "a2.txt", "a", "a3.txt", "a").serve();
        CyclicBarrier all = new CyclicBarrier(3);
        model.on("api|calls\\.[12]", request -> {
            if (request.step() == 2) {
                try {
                    all.await(60, TimeUnit.SECONDS);
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
            }
            return List.of(
                            call("note", "text", "Mind \033[31mthe 日本語 gap"),
                            call("grep", "pattern", "日本語".repeat(30)),
                            say("Done."))
                    .get(request.step());
        });
        project.runPlan(
                        "tasks: [{id: api, prompt: Go., limits: {steps: 4}}, {id: calls, prompt: Go., each: {glob: '*.txt', per: 1}}]",
                        "--parallel",
                        "3")
                .expect(0);
        List<JournalEntry> entries = new ArrayList<>();
        try (JournalReader journal = new RunFolders(project.repo.resolve(".git"))
                .find(RunFolders.LATEST)
                .reader()) {
            journal.read(0, entries::add);
        }
        return size -> {
            ByteArrayOutputStream screen = new ByteArrayOutputStream();
            try (LiveView view = new LiveView(new Printer(new PrintStream(screen, true, UTF_8)), colour, () -> size)) {
                synchronized (view) {
                    RunState state = null;
                    for (JournalEntry entry : entries.stream()
                            .takeWhile(next -> !(next.event() instanceof ModelReplied replied
                                    && replied.reply().calls().isEmpty()))
                            .toList()) {
                        state = RunState.fold(state, entry);
                        view.recall(state, entry);
                    }
                    view.draw();
                    return screen.toString(UTF_8).replaceAll("\r|\033\\[(J|\\?7[lh]|\\d+A)", "");
                }
            }
        };
    }

    @Test
    void itShowsProgressAgentsLimitsNotesAndUsageWithShardsInOneRow() {
        String frame = frames(false).apply(new LiveView.Size(100, 30));

        assertThat(frame)
                .contains(
                        "0/4 done",
                        "thinking, after grep 日本語",
                        "2/4 steps",
                        "calls ×2",
                        "0/3 · ",
                        "Mind <U+001B>[31mthe",
                        "% cached")
                .doesNotContain("\033", "calls.1 ");
    }

    @Test
    void everyLineFitsEveryWindow() {
        Function<LiveView.Size, String> frames = frames(true);
        for (int columns = 2; columns < 130; columns += 7) {
            String frame = frames.apply(new LiveView.Size(columns, 7)).replaceAll("\033\\[\\d+m", "");
            int max = columns;
            assertThat(frame.lines())
                    .hasSizeLessThan(7)
                    .allMatch(line -> StyledLine.columnsOf(line) < max && line.indexOf('\033') < 0);
        }
    }

    @Test
    void everyKindOfEventHasALine() {
        assertThat(EventText.described()).hasSameSizeAs(EventKinds.all());
    }
}
