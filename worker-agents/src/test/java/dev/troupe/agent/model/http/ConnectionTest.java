package dev.troupe.agent.model.http;

import static dev.troupe.agent.model.Replies.events;
import static dev.troupe.agent.model.Replies.json;
import static dev.troupe.agent.model.Replies.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelOutcome.Answered;
import dev.troupe.agent.model.ModelOutcome.Failed;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.agent.model.Replies;
import dev.troupe.config.models.Models;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client against a bare socket, for what a well-behaved HTTP server cannot do. */
@Timeout(60)
class ConnectionTest {
    private static final String STREAM = "HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n";
    private static final String PIECE = events("{'choices':[{'delta':{'content':'Hi'}}]}");
    private static final String FINISH = events("{'choices':[{'finish_reason':'stop'}]}");

    private ServerSocket listener;
    private HttpModelClient client;
    private CompletableFuture<ModelOutcome> outcome;
    private String head;

    @BeforeEach
    void listen() throws IOException {
        listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        listener.setSoTimeout(30_000);
    }

    @AfterEach
    void close() throws IOException {
        client.close();
        listener.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", STREAM})
    void cancellingClosesTheConnectionBeforeOrAfterTheHeaders(String sent) throws IOException {
        try (Socket socket = answer(sent)) {
            outcome.cancel(false);
            assertClosed(socket);
        }
    }

    @Test
    void closingTheClientEndsItsSelectorAndSoItsIdleConnections() throws IOException {
        String reply = json("{'choices':[{'message':{'content':'Hi'}}]}").toString();
        try (Socket socket = answer("HTTP/1.1 200 OK\r\nContent-Length: " + reply.length() + "\r\n\r\n" + reply)) {
            assertThat(outcome.join()).isInstanceOf(Answered.class);
            client.close();
            assertClosed(socket);
        }
    }

    @Test
    void aServerThatNeverSendsHeadersMeetsTheIdleTime() throws IOException {
        send(address(), Map.of("TROUPE_IDLE_TIME", "100ms"));
        assertThat(failed().message()).contains("sent nothing");
    }

    @Test
    void aReplyIsDeliveredAtItsLastEventAndALingeringBodyIsClosed() throws IOException {
        try (Socket socket = answer(STREAM + PIECE + FINISH + events("[DONE]"))) {
            assertThat(outcome.join()).isInstanceOf(Answered.class);
            assertClosed(socket);
        }
    }

    @Test
    void aConnectionThatBreaksInMidReplyIsAPassingFailure() throws IOException {
        answer(STREAM + PIECE).close();
        assertThat(failed().fault()).isEqualTo(Fault.PASSING);
    }

    @Test
    void aServerThatHangsUpAtOnceIsAPassingFailure() throws IOException {
        answer("").close();
        assertThat(failed().fault()).isEqualTo(Fault.PASSING);
    }

    @Test
    void anAnswerThatIsNotStreamedIsRead() throws IOException {
        answer("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n\n\n" + json("{'choices':[{'message':{'content':'Hi'}}]}"))
                .close();
        assertThat(((Answered) outcome.join()).reply().text()).isEqualTo("Hi");
    }

    @Test
    void aWebPagePointsAtTheBaseUrl() throws IOException {
        try (Socket socket = answer(STREAM + "<!doctype html>")) {
            assertThat(failed().message()).contains("web page", "--base-url");
            assertClosed(socket);
        }
    }

    @Test
    void anErrorBodyIsReadOnlyUpToItsLimit() throws IOException {
        try (Socket socket = answer(STREAM.replace("200", "503") + "x".repeat(StreamingCall.MAX_ERROR_BYTES))) {
            assertThat(failed().message()).contains("answered 503");
            assertClosed(socket);
        }
    }

    @Test
    void aServerThatIsDownIsNamed() throws IOException {
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            send("http://127.0.0.1:" + reserved.getLocalPort(), Map.of());
            assertThat(failed().message()).contains(":" + reserved.getLocalPort(), "cannot be reached");
        }
    }

    @Test
    void aProxyGetsTheRequestAndItsPassword() throws IOException {
        send("http://model.invalid/v1", Map.of("http_proxy", address().replace("//", "//me:p%40ss@")));
        accept("HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n").close();
        assertThat(head)
                .startsWith("POST http://model.invalid/v1/chat/completions")
                .contains("Basic bWU6cEBzcw==");
        assertThat(failed().fault()).isEqualTo(Fault.ACCOUNT);
    }

    @Test
    void aTunnelIsOpenedWithoutTheKey() throws IOException {
        send("https://model.invalid/v1", Map.of("HTTPS_PROXY", address(), "COMPATIBLE_API_KEY", "test-secret"));
        accept("HTTP/1.1 502 No\r\nContent-Length: 0\r\n\r\n").close();
        assertThat(head).startsWith("CONNECT model.invalid:443").doesNotContain("test-secret");
        assertThat(failed().fault()).isEqualTo(Fault.PASSING);
    }

    private String address() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    private void send(String baseUrl, Map<String, String> environment) {
        client = new HttpModelClient(new Models(environment, "compatible/m", baseUrl, Replies.CATALOGUE), environment);
        outcome = client.send(request("compatible/m"), Replies.DEAF);
    }

    private Socket answer(String response) throws IOException {
        send(address(), Map.of());
        return accept(response);
    }

    private Socket accept(String response) throws IOException {
        Socket socket = listener.accept();
        socket.setSoTimeout(30_000);
        InputStream in = socket.getInputStream();
        StringBuilder read = new StringBuilder();
        while (read.indexOf("\r\n\r\n") < 0) {
            read.append((char) in.readNBytes(1)[0]);
        }
        head = read.toString();
        Matcher length = Pattern.compile("Content-Length: (\\d+)").matcher(head);
        in.skipNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
        socket.getOutputStream().write(response.getBytes(UTF_8));
        return socket;
    }

    private Failed failed() {
        return (Failed) outcome.join();
    }

    private static void assertClosed(Socket socket) throws IOException {
        try {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        } catch (SocketException reset) {
            assertThat(reset).hasMessageContaining("reset");
        }
    }
}
