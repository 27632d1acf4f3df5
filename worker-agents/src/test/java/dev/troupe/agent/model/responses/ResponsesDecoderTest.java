package dev.troupe.agent.model.responses;

import static dev.troupe.agent.model.FakeRequest.encode;
import static dev.troupe.agent.model.Replies.after;
import static dev.troupe.agent.model.Replies.json;
import static dev.troupe.agent.model.Replies.request;
import static dev.troupe.agent.model.Replies.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.FakeRequest;
import dev.troupe.agent.model.Replies;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Reply.Stop;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResponsesDecoderTest {
    private static final String MODEL = "openai/m";
    private static final String REASONING = "{'type':'reasoning','id':'rs','summary':[],'encrypted_content':'e'}";
    private static final String BARE_REASONING = "{'type':'reasoning','id':'rs','summary':[]}";
    private static final String MESSAGE =
            "{'type':'message','id':'m','role':'assistant','phase':'commentary','content':[{'type':'output_text','text':'Hi','annotations':[]}]}";
    private static final String CALL =
            "{'type':'function_call','id':'fc','call_id':'a','name':'f','arguments':'{ }','status':'completed'}";

    @Test
    void itemsGoBackVerbatim() {
        JsonNode input =
                encode(after(MODEL, reply(REASONING, MESSAGE, CALL), false)).path("input");
        assertThat(List.of(input.get(1), input.get(2), input.get(3)))
                .containsExactly(json(REASONING), json(MESSAGE), json(CALL));
    }

    @Test
    void aRewriteDropsReasoningAndIdsButKeepsThePhase() {
        JsonNode input =
                encode(after(MODEL, reply(REASONING, MESSAGE, CALL), true)).path("input");
        assertThat(input.findValues("id")).isEmpty();
        assertThat(input.get(1))
                .isEqualTo(json("{'type':'message','role':'assistant','content':'Hi','phase':'commentary'}"));
    }

    @Test
    void reasoningThatCannotGoBackIsLeftOut() {
        assertThat(FakeRequest.of(after(MODEL, reply(BARE_REASONING, MESSAGE, CALL), false))
                        .reasoningEchoed())
                .isZero();
        assertThat(FakeRequest.of(after(MODEL, reply(REASONING), false)).reasoningEchoed())
                .isZero();
    }

    @Test
    void encryptedContentMayComeOnlyAtTheEnd() {
        Reply reply = stream(MODEL, done(0, BARE_REASONING), done(1, CALL), completed(REASONING, CALL));
        assertThat(FakeRequest.of(after(MODEL, reply, false)).reasoningEchoed()).isOne();
    }

    @Test
    void theLastEventNeedNotRepeatTheItems() {
        assertThat(stream(MODEL, done(0, MESSAGE), done(0, CALL), completed()).calls())
                .hasSize(1);
    }

    @Test
    void aCallThatNeverFinishedFailsTheReply() {
        String added = "{'type':'response.output_item.added','output_index':0,'item':" + CALL + "}";
        assertThatThrownBy(() -> stream(MODEL, added, completed())).isInstanceOf(BadReply.class);
    }

    @Test
    void anIncompleteCallMakesTheReplyCut() {
        assertThat(reply(CALL.replace("completed", "incomplete")).stop()).isEqualTo(Stop.CUT);
    }

    @Test
    void aRefusalAndAFilterAreBothRefusals() {
        assertThat(reply("{'type':'message','content':[{'type':'refusal','refusal':'No.'}]}")
                        .text())
                .isEqualTo("No.");
        assertThat(stream(
                                MODEL,
                                "{'type':'response.incomplete','response':{'incomplete_details':{'reason':'content_filter'}}}")
                        .stop())
                .isEqualTo(Stop.REFUSED);
    }

    private static Reply reply(String... items) {
        return Replies.read(
                request(MODEL),
                json("{'status':'completed','error':null,'output':" + Arrays.toString(items) + "}")
                        .toString());
    }

    private static String done(int index, String item) {
        return "{'type':'response.output_item.done','output_index':" + index + ",'item':" + item + "}";
    }

    private static String completed(String... items) {
        return "{'type':'response.completed','response':{'output':" + Arrays.toString(items) + "}}";
    }
}
