package dev.troupe.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.agent.model.http.Protocol;
import dev.troupe.agent.model.http.ReplyReader;
import dev.troupe.config.models.Provider;
import dev.troupe.state.model.Reply.Stop;
import dev.troupe.state.model.Usage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyEndingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            null                                      | COMPLETE
            'STOP'                                    | COMPLETE
            'eos'                                     | COMPLETE
            'end_turn'                                | COMPLETE
            'stop','native_finish_reason':'its_own'   | COMPLETE
            'stop','native_finish_reason':'MAX_TOKENS'| CUT
            'stop','native_finish_reason':'SAFETY'    | REFUSED
            'SAFETY'                                  | REFUSED
            'guardrail_intervened'                    | REFUSED
            'unknown_thing'                           | CUT
            'tool_calls'                              | GARBLED
            """)
    void chatCompletions(String reason, Stop stop) {
        String chunk = "{'choices':[{'delta':{'content':'Half a'},'finish_reason':" + reason + "}]}";
        assertThat(Replies.stream("compatible/m", chunk, "[DONE]").stop()).isEqualTo(stop);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'end_turn'             | COMPLETE
            'stop_sequence'        | COMPLETE
            null                   | CUT
            'something_new'        | CUT
            'guardrail_intervened' | REFUSED
            'tool_use'             | GARBLED
            """)
    void messages(String reason, Stop stop) {
        assertThat(Replies.stream(
                                "anthropic/m",
                                "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':'Half a'}}",
                                "{'type':'message_delta','delta':{'stop_reason':" + reason + "}}",
                                "{'type':'message_stop'}")
                        .stop())
                .isEqualTo(stop);
    }

    @ParameterizedTest
    @CsvSource({"completed, completed, COMPLETE", "completed, incomplete, CUT", "something_new, completed, CUT"})
    void responses(String status, String itemStatus, Stop stop) {
        String event = "{'type':'response.completed','response':{'status':'" + status
                + "','output':[{'type':'message','status':'" + itemStatus + "','content':[{'text':'Half a'}]}]}}";
        assertThat(Replies.stream("openai/m", event).stop()).isEqualTo(stop);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            compatible/m | {'choices':[{'finish_reason':'error'}],@}
            compatible/m | {'choices':[{'finish_reason':'error'}]};{'choices':[],@}
            compatible/m | {'error':{'code':502},@}
            openrouter/m | {'error':{'code':502},'choices':[{'finish_reason':'error'}]};{'choices':[],@}
            anthropic/m  | {'type':'message_delta','delta':{},@};{'type':'error','error':{'type':'overloaded_error'}}
            openai/m     | {'type':'response.failed','response':{'error':{'code':'server_error'},@}}
            """)
    void aFailedReplyKeepsItsUsage(String model, String events) {
        String usage =
                "'usage':{'prompt_tokens':9,'input_tokens':9,'completion_tokens':2,'output_tokens':2,'cost':0.6}";
        ReplyBuilder draft = new ReplyBuilder(Replies.request(model), 400, Replies.CATALOGUE.info(model), Replies.DEAF);
        ReplyReader reader = new ReplyReader(Protocol.decoder(Provider.of(model), draft), Replies.DEAF);
        assertThatThrownBy(() -> {
                    reader.feed(Replies.events(events.replace("@", usage).split(";", -1))
                            .getBytes(UTF_8));
                    reader.finish();
                })
                .isInstanceOf(BadReply.class);
        assertThat(draft.reportedUsage()).isEqualTo(new Usage(9, 0, 0, 2, 0.6));
    }
}
