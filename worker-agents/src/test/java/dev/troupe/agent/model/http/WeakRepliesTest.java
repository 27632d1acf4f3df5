package dev.troupe.agent.model.http;

import static dev.troupe.agent.model.Replies.events;
import static dev.troupe.agent.model.Replies.request;
import static dev.troupe.agent.model.Replies.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeRequest;
import dev.troupe.agent.model.Replies;
import dev.troupe.agent.model.recovery.RepetitionDetector;
import dev.troupe.state.model.Reply;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WeakRepliesTest {
    private static final String MODEL = "llamacpp/m";
    private static final int SHORT = RepetitionDetector.STRETCH_PIECES.get(0);
    private static final int LONG = RepetitionDetector.STRETCH_PIECES.get(RepetitionDetector.STRETCH_PIECES.size() - 1);

    private final ReplyReader reader = Replies.reader(request(MODEL));

    private static Reply whole(String delta, String reason) {
        return stream(MODEL, "{'choices':[{'delta':{" + delta + "},'finish_reason':'" + reason + "'}]}");
    }

    /** How many pieces the reader takes before it ends the stream, or 0 if it never does. */
    private int piecesTaken(String delta, IntFunction<String> piece) {
        for (int count = 1; count <= 2 * LONG; count++) {
            String event = "{'choices':[{'delta':{" + delta.replace("@", piece.apply(count)) + "}}]}";
            if (reader.feed(events(event).getBytes(UTF_8))) {
                return count;
            }
        }
        return 0;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'content':'@'",
                "'reasoning_content':'@'",
                "'tool_calls':[{'index':0,'function':{'name':'read','arguments':'@'}}]"
            })
    void aStreamThatLoopsIsStoppedAndCountsAsCut(String delta) {
        assertThat(piecesTaken(delta, count -> "word" + count % 7 + " ")).isEqualTo(SHORT);
        Reply reply = reader.finish();
        assertThat(reply.stop()).isEqualTo(Reply.Stop.CUT);
        assertThat(reply.text() + reply.replay()).hasSizeLessThan(100);
        assertThat(reply.usage().outputTokens()).isGreaterThan(SHORT);
    }

    @Test
    void aLongLoopTakesLongerToShow() {
        assertThat(piecesTaken("'content':'@'", count -> "w" + count % (LONG / RepetitionDetector.MIN_REPEATS)))
                .isEqualTo(LONG);
    }

    @Test
    void aLongReplyThatGoesSomewhereIsLeftAlone() {
        assertThat(piecesTaken("'content':'@'", count -> count % 50 == 0 ? "row " + count : "0, "))
                .isZero();
    }

    @Test
    void aRepetitiveReplyThatEndsByItselfIsKeptWhole() {
        assertThat(whole("'content':'" + "again ".repeat(500) + "'", "stop").text())
                .hasSize(3000);
    }

    @Test
    void aLoopUpToTheCapIsKeptOnlyOnce() {
        assertThat(whole("'content':'First this. " + "Then that! ".repeat(500) + "'", "length")
                        .text())
                .isEqualTo("First this. Then that!…");
    }

    @Test
    void aShortLoopIsNotShortened() {
        assertThat(RepetitionDetector.withoutLoop("x".repeat(RepetitionDetector.MIN_LOOP_CHARACTERS - 1)))
                .hasSize(RepetitionDetector.MIN_LOOP_CHARACTERS - 1);
        assertThat(RepetitionDetector.withoutLoop("x".repeat(RepetitionDetector.MIN_LOOP_CHARACTERS)))
                .isEqualTo("x…");
    }

    @Test
    void aCallRepeatedUpToTheCapIsKeptOnlyOnce() {
        String call = "{'function':{'name':'read','arguments':{'n':1}}}";
        assertThat(whole("'tool_calls':[" + (call + ",").repeat(50) + call + "]", "length")
                        .calls())
                .hasSize(1);
    }

    @Test
    void llamaCppIsAskedToReportItsProgressThroughAPrompt() {
        assertThat(FakeRequest.encode(request(MODEL)).has("return_progress")).isTrue();
        String progress = "{'choices':[{'delta':{'content':null}}],'prompt_progress':{'total':9,'processed':4}}";
        assertThat(stream(MODEL, progress, "{'choices':[{'delta':{'content':'Hi'},'finish_reason':'stop'}]}")
                        .text())
                .isEqualTo("Hi");
    }

    @Test
    void thinkingInTheTextIsNeitherAReportNorACall() {
        assertThat(whole("'content':'<think>Hm.</think> It is 3.'", "stop").text())
                .isEqualTo("It is 3.");
        assertThat(whole("'content':'<think><function=read></function>'", "stop"))
                .extracting(Reply::text, Reply::calls)
                .containsExactly("", List.of());
    }

    @Test
    void aWrittenCallInACutReplyIsNotMade() {
        assertThat(whole("'content':'<function=read></function>'", "length").calls())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "503, Loading model, PASSING",
        "500, tools param requires --jinja flag, NO_TOOLS",
        "400, request (1121 tokens) exceeds the available context size (256 tokens), TOO_LARGE",
        "500, Context size has been exceeded., CROWDED",
        "500, Failed to parse input at pos 12: raise the rate limit, BAD_CALL",
        "500, error parsing tool call: invalid character, BAD_CALL",
        "400, tool_use_failed, BAD_CALL"
    })
    void aLocalServersErrorsAreToldApart(int status, String error, ErrorClassifier verdict) {
        HttpHeaders headers = HttpHeaders.of(Map.of(), (name, value) -> true);
        assertThat(ErrorClassifier.of(status, headers, error.toLowerCase(Locale.ROOT)))
                .isEqualTo(verdict);
    }
}
