package dev.troupe.agent.model.messages;

import static dev.troupe.agent.model.FakeRequest.encode;
import static dev.troupe.agent.model.Replies.after;
import static dev.troupe.agent.model.Replies.json;
import static dev.troupe.agent.model.Replies.request;
import static dev.troupe.agent.model.Replies.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.Replies;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Reply.Stop;
import dev.troupe.state.model.Usage;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesDecoderTest {
    private static final String MODEL = "anthropic/claude-sonnet-5-6";
    private static final String CALL = "{'type':'tool_use','id':'a','name':'f','input':{}}";
    private static final String THINKING = "{'type':'thinking','thinking':'','signature':'s'}";

    @Test
    void usageIsCumulativeAndThePromptIsTheSumOfThreeCounts() {
        Reply reply = stream(
                MODEL,
                "{'type':'message_start','message':{'usage':{'input_tokens':10,'cache_read_input_tokens':200,'cache_creation_input_tokens':30,'output_tokens':1}}}",
                "{'type':'message_delta','delta':{'stop_reason':'end_turn'},'usage':{'input_tokens':11,'cache_read_input_tokens':null,'output_tokens':7}}",
                "{'type':'message_stop'}");
        assertThat(reply.usage())
                .isEqualTo(
                        new Usage(241, 200, 30, 7, Replies.CATALOGUE.info(MODEL).cost(241, 200, 30, 7)));
    }

    @Test
    void blocksGoBackInOrderAndARewriteDropsOnlyThinking() {
        String[] blocks = {
            THINKING,
            "{'type':'text','text':'one'}",
            "{'type':'redacted_thinking','data':'d'}",
            CALL,
            "{'type':'text','text':'two'}"
        };
        Reply reply = reply("tool_use", blocks);
        assertThat(replayed(reply, false)).isEqualTo(json(Arrays.toString(blocks)));
        assertThat(replayed(reply, true))
                .isEqualTo(json(List.of(blocks[1], CALL, blocks[4]).toString()));
    }

    @Test
    void unsignedAndTrailingThinkingIsNotKept() {
        assertThat(reply("max_tokens", "{'type':'thinking','thinking':'x'}", CALL, THINKING)
                        .replay())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "max_tokens, CUT",
        "model_context_window_exceeded, CUT",
        "pause_turn, CUT",
        "refusal, REFUSED",
        "something_new, COMPLETE"
    })
    void stopReasonsAreMapped(String reason, Stop stop) {
        assertThat(reply(reason, CALL).stop()).isEqualTo(stop);
    }

    @Test
    void outputThatMissedItsSchemaIsDiscarded() {
        assertThatThrownBy(() -> reply("schema_enforcement_failed", CALL)).isInstanceOf(BadReply.class);
    }

    private static JsonNode replayed(Reply reply, boolean rewritten) {
        return encode(after(MODEL, reply, rewritten)).at("/messages/1/content");
    }

    /** As a server answers that does not stream. */
    private static Reply reply(String stopReason, String... blocks) {
        return Replies.read(
                request(MODEL),
                json("{'stop_reason':'" + stopReason + "','content':" + Arrays.toString(blocks) + "}")
                        .toString());
    }
}
