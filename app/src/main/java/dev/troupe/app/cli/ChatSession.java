package dev.troupe.app.cli;

import dev.troupe.agent.loop.AgentState;
import dev.troupe.app.terminal.EditingKeyboard;
import dev.troupe.app.terminal.Keyboard;
import dev.troupe.app.terminal.PlainDisplay;
import dev.troupe.app.terminal.Printer;
import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.app.terminal.Signals;
import dev.troupe.app.terminal.TerminalRunListener;
import dev.troupe.app.view.RunText;
import dev.troupe.config.settings.Directories;
import dev.troupe.coordinator.launch.RunDriver;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.support.log.Unawaited;
import dev.troupe.workspace.git.Refs;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** A conversation: reads a turn, hands it to the run, and shows the reply as it streams. */
final class ChatSession extends TerminalRunListener {
    private static final String PROMPT = "> ";
    private static final String HELP = """
            /help     this list
            /memory   what is kept for this conversation, and what is remembered across runs
            /session  the run, its branch and what it has used
            /reset    forget the conversation; what has landed stays
            /exit     end the chat (or Ctrl-D); troupe chat --resume continues it""";

    private final Invocation invocation;
    private final RunDriver driver;
    private final Keyboard keyboard;

    /** Receives the run's state each time that the run becomes ready for the user's next turn. */
    private final BlockingQueue<RunState> ready = new LinkedBlockingQueue<>();

    private boolean wasReady;
    private boolean midLine;
    private boolean resetPending;

    private ChatSession(Invocation invocation, RunDriver driver, Keyboard keyboard) {
        super(invocation.err(), new PlainDisplay(invocation.err()), keyboard, driver.runEnvironment());
        this.invocation = invocation;
        this.driver = driver;
        this.keyboard = keyboard;
    }

    static RunState drive(Invocation invocation, RunDriver driver) throws IOException, InterruptedException {
        ProcessContext process = invocation.process();
        boolean editing = process.attended() && process.outputIsTerminal();
        Thread reader = Thread.currentThread();
        try (Signals signals = new Signals(driver::interrupt);
                driver;
                Keyboard keyboard = editing
                        ? new EditingKeyboard(
                                new Directories(process.environment()).state().resolve("chat-history"), PROMPT)
                        : Keyboard.plain(process)) {
            ChatSession chat = new ChatSession(invocation, driver, keyboard);
            chat.introduce(driver.state());
            if (process.attended()) {
                invocation.err().line("Type /help for commands, and /exit to end.");
            }
            CompletableFuture<RunState> result = driver.start(chat);
            // A signal or the time limit can end the run while this thread waits for a line, so the wait is
            // interrupted.
            CompletableFuture<?> woken = result.handle((last, failure) -> {
                reader.interrupt();
                return true;
            });
            try {
                chat.converse();
            } catch (InterruptedException ended) {
                // The run has ended, and its result says why.
            }
            woken.join();
            Thread.interrupted();
            return result.join();
        }
    }

    private void converse() throws InterruptedException {
        RunState state = ready.take();
        for (String line = keyboard.readLine(PROMPT);
                line != null && !line.strip().equals("/exit");
                line = keyboard.readLine(PROMPT)) {
            String text = line.replace("\uFEFF", "").strip();
            if (text.matches("/[a-z]+")) {
                replies().line(command(text, state));
            } else if (!text.isEmpty()) {
                Unawaited.logFailure(
                        "Sending a turn of the chat",
                        driver.submit(new RunInput.Say(
                                driver.runEnvironment().secrets().redact(text), resetPending)));
                resetPending = false;
                state = ready.take();
            }
        }
        Unawaited.logFailure("Closing the chat", driver.submit(new RunInput.CloseChat()));
    }

    private String command(String name, RunState state) {
        return switch (name) {
            case "/help" -> HELP;
            case "/session" ->
                "Run " + state.id() + ", on the branch "
                        + invocation.repository().runs().branchOf(state.id()) + ". "
                        + RunText.usage(state.agents().usage()) + ".";
            case "/memory" ->
                workingMemory(state) + invocation.service().memoryList().text();
            case "/reset" -> {
                resetPending = true;
                yield "The next turn starts a new conversation." + unlanded(state);
            }
            default -> "There is no command " + name + ". Type /help for the list.";
        };
    }

    private static String unlanded(RunState state) {
        AgentView agent = state.agents().find(AgentIds.CHAT);
        return agent == null
                        || !agent.hasWork()
                        || !state.tasks().get(AgentIds.CHAT).isUnfinished()
                ? ""
                : " The edits of the last turn did not land, and it will not have them. They are kept in "
                        + Refs.work(state.id(), AgentIds.CHAT, agent.attempt()) + ".";
    }

    /** With --json, standard output holds nothing but the run's object. */
    private Printer replies() {
        return invocation.json() ? invocation.err() : invocation.out();
    }

    private String workingMemory(RunState state) {
        if (resetPending || state.agents().find(AgentIds.CHAT) == null) {
            return "";
        }
        try (JournalReader journal = driver.folder().reader()) {
            return AgentState.replay(AgentIds.CHAT, journal.of(AgentIds.CHAT))
                    .memory()
                    .render(false);
        }
    }

    @Override
    public boolean streams(String agent) {
        return agent.equals(AgentIds.CHAT);
    }

    @Override
    public void streamed(String text) {
        replies().print(text);
        midLine = text.isEmpty() ? midLine : !text.endsWith("\n");
    }

    @Override
    public void heard(RunState state, JournalEntry entry) {
        Event event = entry.event();
        if (midLine && (event instanceof ModelReplied || event instanceof ModelFailed)) {
            streamed("\n");
        }
        boolean routine = event instanceof PlanAccepted
                || event instanceof AgentAssigned
                || (event instanceof AgentEnded end && end.status() == TaskStatus.DONE);
        if (!routine) {
            super.heard(state, entry);
        }
        boolean isReady = RunMachine.awaitsUser(state);
        if (isReady && !wasReady) {
            ready.add(state);
        }
        wasReady = isReady;
    }
}
