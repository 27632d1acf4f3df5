package dev.troupe.support.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.troupe.support.io.Threads;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LogsTest {
    private static final Logger LOG = LoggerFactory.getLogger(LogsTest.class);
    private static final Logger LIBRARY = LoggerFactory.getLogger("org.example.Library");

    @TempDir
    Path folder;

    private Logs.Registration open(String name, LogLevel level) {
        return Logs.open(new LogFile(folder.resolve(name), level, text -> text.replace("key-of-" + name, "***")));
    }

    private String read(String name) {
        return contentOf(folder.resolve(name).toFile());
    }

    private String logged(LogLevel level, Runnable work) {
        try (Logs.Registration log = open(level.name(), level)) {
            work.run();
        }
        return read(level.name());
    }

    @Test
    void theLevelChoosesRecordsAndLibrariesAreOneStepQuieter() {
        Runnable work = () -> {
            LOG.debug("own debug");
            LOG.info("own info");
            LIBRARY.debug("library debug");
            LIBRARY.info("library info");
            LIBRARY.warn("library warning");
        };
        assertThat(logged(LogLevel.WARN, work)).contains("library warning").doesNotContain("info", "debug");
        assertThat(logged(LogLevel.INFO, work)).contains("own info").doesNotContain("library info", "debug");
        assertThat(logged(LogLevel.DEBUG, work))
                .contains("own debug", "library info")
                .doesNotContain("library debug");
    }

    @Test
    void noOpenLogsSecretReachesAnyLogEvenInAStackTrace() {
        try (Logs.Registration a = open("a", LogLevel.INFO);
                Logs.Registration b = open("b", LogLevel.INFO);
                Logs.Registration c = Logs.redactWith(text -> text.replace("key-of-c", "***"))) {
            LOG.error("Sent {}", "key-of-a", new IllegalStateException(new Exception("key-of-b key-of-c")));
        }
        assertThat(read("a")).contains("LogsTest: Sent ***", "Caused by", "*** ***");
        assertThat(read("a") + read("b")).doesNotContain("key-of");
    }

    @Test
    void theLatestRecordsFromBeforeALogWasOpenAreInIt() {
        for (int i = 0; i <= Logs.MAX_WAITING_RECORDS; i++) {
            LOG.info("early {} key-of-INFO", i);
        }
        assertThat(logged(LogLevel.INFO, () -> {}))
                .hasLineCount(Logs.MAX_WAITING_RECORDS)
                .contains("early 1 ***")
                .doesNotContain("early 0 ");
    }

    @Test
    void aFullLogKeepsOneOlderFileAndALongRecordKeepsBothEnds() {
        String text = "first" + "x".repeat(LogFile.MAX_RECORD_CHARACTERS) + "last";
        String newest = logged(LogLevel.INFO, () -> {
            for (int i = 0; i < 3 * LogFile.MAX_BYTES / LogFile.MAX_RECORD_CHARACTERS; i++) {
                LOG.info(text);
            }
        });
        assertThat(newest).contains("first", "[clipped]").endsWith("last\n");
        assertThat(folder.toFile().listFiles()).hasSize(2).allMatch(file -> file.length() <= LogFile.MAX_BYTES);
    }

    @Test
    void textCannotPassForARecordOrSteerATerminal() {
        assertThat(logged(LogLevel.INFO, () -> LOG.info("a\n2030 ERROR b\u001b[2J\r c")))
                .endsWith("a\n    2030 ERROR b?[2J? c\n");
    }

    @Test
    void anInterruptedThreadCanLogAndAMissingFolderStopsNothing() {
        try (Logs.Registration lost = open("missing/log", LogLevel.INFO)) {
            Thread.currentThread().interrupt();
            try (Logs.Registration log = open("log", LogLevel.INFO)) {
                LOG.info("stopping");
            }
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(read("log")).contains("stopping");
    }

    @Test
    void aFutureThatFailsIsLoggedAndOneThatIsCancelledIsNot() {
        String log = logged(LogLevel.ERROR, () -> {
            CompletableFuture<Void> cancelled = new CompletableFuture<>();
            Unawaited.logFailure("Waiting", cancelled.thenRun(() -> {}));
            cancelled.cancel(true);
            Unawaited.logFailure("Sending", CompletableFuture.failedFuture(new IllegalStateException("no route")));
        });
        assertThat(log).contains("Sending failed.", "no route").doesNotContain("Waiting");
    }

    @Test
    void aRepeatedTaskOutlivesItsFailureWhichIsLoggedOnce() throws InterruptedException {
        ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor(Threads.named("test"));
        CountDownLatch rounds = new CountDownLatch(3);
        try (Logs.Registration log = open("log", LogLevel.ERROR)) {
            Unawaited.repeat("Polling", executor, 1, () -> {
                rounds.countDown();
                throw new IllegalStateException("unreadable");
            });
            rounds.await();
            executor.shutdownNow();
        }
        assertThat(read("log")).containsOnlyOnce("Polling failed.");
    }
}
