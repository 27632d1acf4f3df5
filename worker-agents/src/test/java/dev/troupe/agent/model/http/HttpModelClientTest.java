package dev.troupe.agent.model.http;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static dev.troupe.agent.model.FakeReply.together;
import static dev.troupe.agent.model.Replies.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import dev.troupe.agent.model.ModelClient;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelOutcome.Answered;
import dev.troupe.agent.model.ModelOutcome.Failed;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.Replies;
import dev.troupe.agent.model.Turn;
import dev.troupe.config.models.Models;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Reply.Stop;
import dev.troupe.state.model.Usage;
import dev.troupe.support.text.UserError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class HttpModelClientTest {
    private static final String KEY = "sk-test-0123456789";

    private final FakeModelServer server = new FakeModelServer();
    private final Map<String, String> environment = new HashMap<>();
    private HttpModelClient client;

    @AfterEach
    void close() {
        client.close();
        server.close();
        assertThat(server.refusals()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic", "openai", "compatible"})
    void aConversationEchoesItsReasoningAndReadsItsCache(String provider) {
        FakeReply[] wide = IntStream.range(0, 30)
                .mapToObj(n -> call("read", "path", "f" + n))
                .toArray(FakeReply[]::new);
        server.on("worker", together(say("Looking 😀."), call("read", "path", "a")), together(wide));
        connect(provider);
        List<Turn> turns = new ArrayList<>(List.of(new Turn.User("Begin.")));
        Usage total = Usage.NONE;
        for (int step = 0; step < 3; step++) {
            Reply reply = ((Answered) send(request(provider + "/m", turns))).reply();
            turns.add(new Turn.Assistant(reply, false));
            reply.calls().forEach(call -> turns.add(new Turn.Result(call.id(), "text", false)));
            total = total.plus(reply.usage());
        }
        List<FakeRequest> seen = server.of("worker");
        assertThat(seen).extracting(FakeRequest::step).containsExactly(0, 1, 2);
        assertThat(seen).extracting(FakeRequest::reasoningEchoed).containsExactly(0, 1, 2);
        assertThat(seen)
                .extracting(FakeRequest::cached)
                .containsExactly(0, seen.get(0).tokens(), seen.get(1).tokens());
        assertThat(seen.get(2).text()).contains("Looking 😀.");
        assertThat(total.inputTokens()).isEqualTo(server.billedInput());
        assertThat(total.outputTokens()).isEqualTo(server.billedOutput());
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic", "openai", "compatible"})
    void theListenerHearsTheStartOnceAndThenTheText(String provider) {
        StringBuilder heard = new StringBuilder();
        connect(provider);
        client.send(request(provider + "/m"), new ModelClient.Listener() {
                    @Override
                    public void started() {
                        heard.append("[start]");
                    }

                    @Override
                    public void text(String piece) {
                        heard.append(piece);
                    }
                })
                .join();
        assertThat(heard.toString()).isEqualTo("[start]Done.\n(step 0)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic", "openai", "compatible"})
    void aDroppedStreamFailsAndACappedOneIsCut(String provider) {
        server.on(
                "worker",
                FakeReply.once(
                        call("read").dropped(),
                        FakeReply.rawCall("read", "{\"pa").cut()));
        connect(provider);
        assertThat(((Failed) send(request(provider + "/m"))).fault()).isEqualTo(Fault.PASSING);
        Reply cut = ((Answered) send(request(provider + "/m"))).reply();
        assertThat(cut.stop()).isEqualTo(Stop.CUT);
        assertThat(cut.calls().get(0).malformed()).isEqualTo("{\"pa");
        assertThat(send(Replies.after(provider + "/m", cut, false))).isInstanceOf(Answered.class);
    }

    @Test
    void theKeyIsSentButNeverShown() {
        environment.put("ANTHROPIC_API_KEY", KEY);
        server.on("worker", FakeReply.error(401, "authentication_error", "bad key " + KEY));
        connect("anthropic");
        Failed failed = (Failed) send(request("anthropic/m"));
        assertThat(server.requests().get(0).header("x-api-key")).isEqualTo(KEY);
        assertThat(failed.fault()).isEqualTo(Fault.ACCOUNT);
        assertThat(failed.message())
                .contains("bad key [key]", "ANTHROPIC_API_KEY")
                .doesNotContain(KEY);
    }

    @Test
    void aRateLimitIsTriedOnceAndCarriesItsWait() {
        server.on(
                "worker",
                FakeReply.error(429, "rate_limit_exceeded", "Slow down.").withHeader("Retry-After", "12"));
        connect("openai");
        assertThat(((Failed) send(request("openai/m"))).retryAfterMillis()).isEqualTo(12_000);
        assertThat(server.requests()).hasSize(1);
    }

    @Test
    void aSilentStreamEndsAtTheIdleTime() {
        environment.put("TROUPE_IDLE_TIME", "100ms");
        server.on("worker", FakeReply.hang());
        connect("compatible");
        assertThat(((Failed) send(request("compatible/m"))).message()).contains("100ms", "TROUPE_IDLE_TIME");
    }

    @Test
    void anIdleTimeWithNoUnitIsRefused() {
        connect("compatible");
        environment.put("TROUPE_IDLE_TIME", "5");
        assertThatThrownBy(() -> connect("compatible"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("TROUPE_IDLE_TIME");
    }

    @Test
    void aModelWithNoAddressIsAnOutcomeAndNotAThrow() {
        connect("ollama");
        assertThat(((Failed) send(request("compatible/m"))).fault()).isEqualTo(Fault.ACCOUNT);
    }

    @Test
    void closingEndsTheCallsInFlightAndLaterOnes() {
        server.on("worker", FakeReply.hang());
        connect("compatible");
        CompletableFuture<ModelOutcome> waiting = client.send(request("compatible/m"), Replies.DEAF);
        client.close();
        assertThat(waiting.join()).isInstanceOf(Failed.class);
        assertThat(send(request("compatible/m"))).isInstanceOf(Failed.class);
    }

    @Test
    void waitingStreamsHoldNoThreads() throws InterruptedException {
        int streams = 200;
        CountDownLatch arrived = new CountDownLatch(streams);
        server.on("worker", request -> {
            arrived.countDown();
            return FakeReply.hang();
        });
        connect("compatible");
        long before = clientThreads();
        List<CompletableFuture<ModelOutcome>> calls = Stream.generate(
                        () -> client.send(request("compatible/m"), Replies.DEAF))
                .limit(streams)
                .toList();
        arrived.await();
        assertThat(clientThreads() - before).isLessThan(20);
        assertThat(calls).noneMatch(CompletableFuture::isDone);
    }

    private static long clientThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.getName().equals("fake-model"))
                .count();
    }

    private void connect(String provider) {
        client = new HttpModelClient(
                new Models(environment, provider + "/m", server.baseUrl(provider), Replies.CATALOGUE), environment);
    }

    private ModelOutcome send(ModelRequest request) {
        return client.send(request, Replies.DEAF).join();
    }
}
