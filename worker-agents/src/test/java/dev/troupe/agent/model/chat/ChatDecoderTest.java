package dev.troupe.agent.model.chat;

import static dev.troupe.agent.model.FakeRequest.encode;
import static dev.troupe.agent.model.Replies.after;
import static dev.troupe.agent.model.Replies.events;
import static dev.troupe.agent.model.Replies.json;
import static dev.troupe.agent.model.Replies.request;
import static dev.troupe.agent.model.Replies.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.Replay;
import dev.troupe.agent.model.Replies;
import dev.troupe.agent.model.ReplyBuilder;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Reply.Stop;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChatDecoderTest {
    private static final String MODEL = "compatible/m";
    private static final String STOP = "{'choices':[{'delta':{},'finish_reason':'stop'}]}";
    private static final String ONE = "'arguments':'{\\'n\\':1}'";
    private static final String TWO = "'arguments':'{\\'n\\':2}'";

    /** Each is a list of fragments, in which @1 and @2 stand for whole arguments. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':'a','function':{'name':'f',@1}};{'id':'b','function':{'name':'f',@2}}",
                "{'function':{'name':'f',@1}},{'function':{'name':'f',@2}}",
                "{'function':{'name':'f'}};{'function':{@1}};{'function':{'name':'f'}};{'function':{@2}}",
                "{'index':0,'id':'a','function':{'name':'f',@1}};{'index':0,'id':'b','function':{'name':'f'}};{'index':0,'function':{@2}}",
                "{'index':0,'function':{'name':'f'}};{'index':1,'function':{'name':'f'}};{'index':1,'function':{@2}};{'index':0,'function':{@1}}",
                "{'id':'a','function':{'name':'f'}};{'id':'b','function':{'name':'f'}};{'id':'a','function':{@1}};{'id':'b','function':{@2}}",
                "{'index':0,'id':'a','function':{'name':'f',@1}};{'index':1,'id':'a','function':{'name':'f',@2}}",
                "{'index':0,'id':'a','function':{'name':'f'}};{'index':0,'id':'a','function':{'name':'f',@1}};{'index':1,'id':'','function':{'name':'f',@2}}",
                "{'index':0,'id':'a','function':{'name':'f'}};{'index':0,'id':'z','function':{@1}};{'index':1,'function':{'name':'f',@2}}",
                "{'index':0,'function':{'name':'f','arguments':{'n':1}}},{'index':1,'function':{'name':'f','arguments':{'n':2}}},{'index':2}"
            })
    void twoCallsSurviveEveryWayOfSendingThem(String fragments) {
        List<String> chunks = new ArrayList<>();
        for (String fragment : fragments.replace("@1", ONE).replace("@2", TWO).split(";")) {
            chunks.add(delta("'tool_calls':[" + fragment + "]"));
        }
        chunks.add(STOP);
        Reply reply = stream(MODEL, chunks.toArray(String[]::new));
        assertThat(reply.calls())
                .extracting(call -> call.name() + call.arguments())
                .containsExactly("f{\"n\":1}", "f{\"n\":2}");
        assertThat(reply.calls())
                .extracting(ToolCall::id)
                .doesNotHaveDuplicates()
                .doesNotContain("");
    }

    @Test
    void anIdFromAnEarlierTurnIsReplaced() {
        String body = events(call("'id':'call_0'", ONE), STOP);
        Reply first = Replies.read(request(MODEL), body);
        assertThat(first.calls().get(0).id()).isEqualTo("call_0");
        assertThat(Replies.read(after(MODEL, first, false), body).calls().get(0).id())
                .matches("[a-zA-Z0-9]{9}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{", "[]", "null", "{} {}", "{a:1}"})
    void malformedArgumentsAreReportedAndReplayedEmpty(String arguments) {
        Reply reply = stream(MODEL, call("'id':'a'", "'arguments':'" + arguments + "'"), STOP);
        assertThat(reply.calls().get(0).malformed()).isEqualTo(arguments);
        assertThat(replayed(MODEL, reply, false)
                        .at("/tool_calls/0/function/arguments")
                        .asText())
                .isEqualTo("{}");
    }

    @Test
    void argumentsNestedPastTheLimitAreMalformed() {
        Function<Integer, ToolCall> nested = depth -> stream(
                        MODEL,
                        call("'id':'a'", "'arguments':'" + "{\\'a\\':".repeat(depth) + 1 + "}".repeat(depth) + "'"),
                        STOP)
                .calls()
                .get(0);
        assertThat(nested.apply(LenientJson.MAX_DEPTH).malformed()).isNull();
        assertThat(nested.apply(LenientJson.MAX_DEPTH + 1).malformed()).hasSize(ReplyBuilder.MAX_MALFORMED_CHARACTERS);
    }

    @ParameterizedTest
    @CsvSource({"999, {}, COMPLETE", "1000, {}, CUT", "1001, {}, COMPLETE", "1001, {, CUT"})
    void aReplyAtTheCapIsCutWhateverItsLabel(int tokens, String arguments, Stop stop) {
        String usage = "{'choices':[],'usage':{'completion_tokens':" + tokens + "}}";
        assertThat(stream(MODEL, call("'id':'a'", "'arguments':'" + arguments + "'"), STOP, usage)
                        .stop())
                .isEqualTo(stop);
    }

    @Test
    void usageIsFoundWhereverItIsAndEstimatedWhereItIsNot() {
        assertThat(stream(MODEL, delta("'content':'12345678'"), STOP).usage()).isEqualTo(new Usage(100, 0, 0, 2, null));
        String inside =
                "{'choices':[{'usage':{'prompt_tokens':9,'prompt_cache_hit_tokens':4,'completion_tokens':2,'total_tokens':16,'cost':0.5}}]}";
        assertThat(stream(MODEL, STOP, inside).usage()).isEqualTo(new Usage(9, 4, 0, 7, 0.5));
        assertThat(stream("ollama/m", STOP, inside).usage().costUsd()).isZero();
        assertThat(stream("openrouter/m", STOP, inside).usage().costUsd()).isEqualTo(0.5);
    }

    @Test
    void reasoningGoesBackOnceUnderItsOwnNameEvenAfterARewrite() {
        Reply reply = stream(
                MODEL, delta("'reasoning':'a','reasoning_text':'a'"), delta("'reasoning':'b','content':'Hi'"), STOP);
        assertThat(replayed(MODEL, reply, true))
                .isEqualTo(json("{'role':'assistant','content':'Hi','reasoning':'ab'}"));
        assertThat(replayed("deepseek/m", reply, false))
                .isEqualTo(json("{'role':'assistant','content':'Hi','reasoning_content':''}"));
    }

    @Test
    void geminisSignatureGoesBackOnItsCallAndAForeignCallGetsThePlaceholder() {
        Reply reply = stream(
                "gemini/m",
                call("'id':'a'", ONE),
                delta("'tool_calls':[{'extra_content':{'google':{'thought_signature':'s'}}}]"),
                STOP);
        String signature = "/tool_calls/0/extra_content/google/thought_signature";
        assertThat(replayed("gemini/m", reply, true).at(signature).asText()).isEqualTo("s");
        assertThat(replayed("gemini/other", reply, false).at(signature).asText())
                .isEqualTo("skip_thought_signature_validator");
    }

    @Test
    void openRoutersDetailsAreJoinedAndClaudesAreDroppedAfterARewrite() {
        String model = "openrouter/anthropic/claude";
        String encrypted = "{'type':'reasoning.encrypted','data':'x'}";
        Reply reply = stream(
                model,
                delta("'reasoning':'a','reasoning_details':[{'type':'reasoning.text','text':'a'}]"),
                delta("'reasoning_details':[{'type':'reasoning.text','text':'b','signature':'s'}," + encrypted + ","
                        + encrypted + "]"),
                STOP);
        assertThat(replayed(model, reply, false).path("reasoning_details"))
                .isEqualTo(json(
                        "[{'type':'reasoning.text','text':'ab','signature':'s'}," + encrypted + "," + encrypted + "]"));
        assertThat(replayed(model, reply, true).has("reasoning_details")).isFalse();
    }

    @Test
    void aRefusalHasNoCalls() {
        Reply reply = stream(MODEL, call("'id':'a'", ONE), delta("'refusal':'No.'"), STOP);
        assertThat(List.of(reply.stop(), reply.text(), reply.calls())).containsExactly(Stop.REFUSED, "No.", List.of());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'choices':[{'finish_reason':'insufficient_system_resource'}]}",
                "{'choices':[{'finish_reason':'error'}]}",
                "{'error':{'code':502},'choices':[]}",
                "{'choices':[{'error':{'code':502}}]}",
                "{'error':'failed'}",
                "{'choices':[{'delta':{'content':'lost"
            })
    void aFaultInsideTheStreamFailsTheReply(String event) {
        assertThatThrownBy(() -> stream(MODEL, delta("'content':'a'"), event, STOP, "[DONE]"))
                .isInstanceOf(BadReply.class);
    }

    @Test
    void eitherAFinishReasonOrDoneEndsAReplyButDoneAloneIsNone() {
        assertThat(stream(MODEL, delta("'content':[{'type':'text','text':'a'}]"), "[DONE]")
                        .text())
                .isEqualTo("a");
        assertThatThrownBy(() -> stream(MODEL, delta("'content':'a'"))).isInstanceOf(BadReply.class);
        assertThatThrownBy(() -> stream(MODEL, "[DONE]")).isInstanceOf(BadReply.class);
    }

    @Test
    void aCallThatGeminiCouldNotParseMakesTheReplyUnusable() {
        for (String ending : List.of(
                "'finish_reason':'function_call_filter: MALFORMED_FUNCTION_CALL'",
                "'finish_reason':'error','native_finish_reason':'MALFORMED_FUNCTION_CALL'")) {
            assertThat(stream(MODEL, delta("'content':'Now the other file.'"), "{'choices':[{" + ending + "}]}")
                            .stop())
                    .isEqualTo(Stop.GARBLED);
        }
    }

    @Test
    void argumentsGoBackAsTheModelSpeltThem() {
        for (String spelling :
                List.of("{\"a\": [1, {}], \"b,c\": []}", "{\"a\":[1.5,\"\\u001F\\n\"]}", "{ \"a\":1 }")) {
            ObjectNode stored = Json.object();
            ToolCall call = new ToolCall("id", "f", Json.parse(spelling), null);
            Replay.keepSpelling(stored, call, spelling);
            assertThat(stored.has("arguments")).isEqualTo(spelling.startsWith("{ "));
            assertThat(Replay.takeSpelling(stored, call)).isEqualTo(spelling);
        }
    }

    private static JsonNode replayed(String model, Reply reply, boolean rewritten) {
        return encode(after(model, reply, rewritten)).at("/messages/2");
    }

    private static String call(String fields, String arguments) {
        return delta("'tool_calls':[{" + fields + ",'function':{'name':'f'," + arguments + "}}]");
    }

    private static String delta(String fields) {
        return "{'choices':[{'delta':{" + fields + "}}]}";
    }
}
