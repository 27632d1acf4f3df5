package dev.troupe.agent.model.http;

import static dev.troupe.agent.model.Replies.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.ModelClient;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Usage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReplyRedactorTest {
    private static final String KEY = "made-up-gateway-token";

    private final StringBuilder shown = new StringBuilder();
    private final ReplyRedactor redactor =
            new ReplyRedactor(new Secrets(Map.of(), List.of(), List.of(KEY)), new ModelClient.Listener() {
                @Override
                public void text(String piece) {
                    shown.append(piece);
                }
            });

    @Test
    void aKeyThatIsSplitAmongPiecesIsNeverShown() {
        ("Got " + KEY + ", made").chars().forEach(c -> redactor.text(Character.toString(c)));
        finish("", "[]");
        assertThat(shown).hasToString("Got [redacted], made");
    }

    @Test
    void signedThinkingStaysWhileTheLengthsFollowTheText() {
        String blocks = "[{'type':'thinking','thinking':'a','signature':'s'},{'length':%d},{'content':[{'length':3}]}]";
        Reply reply = finish(KEY + " ok", blocks.formatted(KEY.length()));
        assertThat(reply.text()).isEqualTo("[redacted] ok");
        assertThat(reply.replay()).isEqualTo(json(blocks.formatted(10)));
    }

    @Test
    void reasoningThatHoldsAKeyIsLeftOutIfSignedAndElseRedacted() {
        assertThat(finish("", "[{'type':'thinking','thinking':'" + KEY + "','signature':'s'}]")
                        .replay())
                .isNull();
        assertThat(finish("", "{'reasoning_content':'" + KEY + "','reasoning_details':[{'text':'" + KEY + "'}]}")
                        .replay())
                .isEqualTo(json("{'reasoning_content':'[redacted]'}"));
    }

    private Reply finish(String text, String replay) {
        return redactor.finish(new Reply("a/m", text, List.of(), Reply.Stop.COMPLETE, Usage.NONE, json(replay)));
    }
}
