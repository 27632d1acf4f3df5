package dev.troupe.agent.model.http;

import static dev.troupe.agent.model.Replies.request;
import static dev.troupe.agent.model.Replies.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.FakeRequest;
import dev.troupe.agent.model.ModelOutcome.Failed;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.agent.model.Overflows;
import java.net.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderErrorsTest {
    private static final String KEY = "12345678";

    private final ProviderErrors failures =
            new ProviderErrors(FakeRequest.endpoint(request("openai/m")), List.of(KEY, "nothing"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ACCOUNT  | 429 | {'error':{'code':'insufficient_quota'}}
            ACCOUNT  | 429 | {'error':{'type':'rate_limit_error','details':{'error_code':'enforced_spend_limit_reached'}}}
            ACCOUNT  | 400 | {'error':{'message':'Your credit balance is too low'}}
            ACCOUNT  | 429 | [{'error':{'details':[{'violations':[{'quotaId': 'RequestsPerDayPerProject'}]}]}}]
            PASSING  | 429 | [{'error':{'message':'You exceeded your quota','details':[{'quotaId':'RequestsPerMinute'}]}}]
            ACCOUNT  | 402 | ``
            ACCOUNT  | 400 | {'error':{'message':'anthropic-workspace-id is required'}}
            ACCOUNT  | 400 | {'error':{'message':'This API key is not scoped to a workspace'}}
            ACCOUNT  | 400 | [{'error':{'message':'User location is not supported for the API use.'}}]
            ACCOUNT  | 400 | {'error':{'message':'Unsupported value: minimal','param':'reasoning.effort'}}
            STALE_REASONING | 400 | {'error':{'message':'The block is bound to a different conversation.'}}
            ACCOUNT  | 400 | [{'error':{'message':'API key not valid.'}}]
            ACCOUNT  | 403 | no
            ACCOUNT  | 404 | {'error':'model x not found'}
            ACCOUNT  | 307 | ``
            ACCOUNT  | 500 | {'error':{'message':'tools param requires --jinja flag'}}
            REJECTED | 404 | {'error':{'message':'Items are not persisted when store is set to false'}}
            REJECTED | 403 | {'error':{'code':'cyber_policy'}}
            REJECTED | 422 | {'detail':[{'msg':'field required'}]}
            PASSING  | 529 | {'error':{'type':'overloaded_error'}}
            PASSING  | 502 | <html>Bad gateway</html>
            PASSING  | 408 | ``
            PASSING  | 409 | ``
            PASSING  | 400 | ThrottlingException: Too many tokens, please wait before trying again.
            OVERFLOW | 400 | ``
            OVERFLOW | 413 | ``
            """)
    void aRefusalIsSortedByItsWordsAndItsStatus(Fault fault, int status, String body) {
        assertThat(failures.refused(status, headers(), body.replace('\'', '"')).fault())
                .isEqualTo(fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            OVERFLOW | {'type':'response.failed','response':{'error':{'code':'context_length_exceeded'}}}
            ACCOUNT  | {'type':'error','code':'insufficient_quota','message':'x'}
            PASSING  | {'type':'error','error':{'type':'api_error'}}
            REJECTED | {'type':'error','error':{'type':'invalid_request_error'}}
            ACCOUNT  | {'error':{'code':402,'message':'x'}}
            """)
    void anErrorInsideAStreamIsSortedTheSameWay(Fault fault, String event) {
        assertThatThrownBy(() -> stream("openai/m", event))
                .isInstanceOfSatisfying(
                        BadReply.class,
                        bad -> assertThat(failures.bad(bad, headers()).fault()).isEqualTo(fault));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            200000  | prompt is too long: 213462 tokens > 200000 maximum
            12000   | This model's maximum context length is 12,000 tokens. However, you requested 13000 tokens
            272000  | Input tokens exceed the configured limit of 272000 tokens.
            1048576 | The input token count (1196265) exceeds the maximum number of tokens allowed (1048576)
            4096    | request (5000 tokens) exceeds the available context size (4096 tokens)
            8192    | {"error":{"type":"exceed_context_size_error","message":"no room","n_ctx":8192}}
            131072  | This model's maximum prompt length is 131072 but the request contains 537812 tokens
            32768   | Prompt contains 40000 tokens, too large for model with 32768 maximum context length
            30000   | Request too large for x on tokens per min: Limit 30000, Requested 45000. rate_limit_exceeded
            0       | Your input exceeds the context window of this model
            0       | prompt too long; exceeded max context length by 1234 tokens
            0       | the prompt is longer than the context length
            0       | tokens to keep from the initial prompt is greater than the context length
            0       | Please reduce the length of the messages
            0       | Input is too long for requested model.
            0       | Context Window exceeded
            """)
    void anOverflowIsRecognisedWithItsWindow(int window, String body) {
        Failed failed = failures.refused(400, headers(), body);
        assertThat(failed.fault()).isEqualTo(Fault.OVERFLOW);
        assertThat(Overflows.window(failed.message())).isEqualTo(window);
    }

    @Test
    void headersCanOverrideTheStatus() {
        assertThat(failures.refused(402, headers("Retry-After", "1"), "").fault())
                .isEqualTo(Fault.PASSING);
        assertThat(failures.refused(422, headers("x-should-retry", "true"), "").fault())
                .isEqualTo(Fault.PASSING);
        assertThat(failures.refused(500, headers("x-should-retry", "false"), "").fault())
                .isEqualTo(Fault.REJECTED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            250      | retry-after-ms | 250                            | try again in 9s
            1500     | Retry-After    | 1.5                            | try again in 9s
            86400000 | Retry-After    | 86401                          | x
            0        | Retry-After    | -3                             | x
            30000    | Retry-After    | Fri, 25 Dec 2026 10:00:30 GMT  | x
            30000    | Retry-After    | Friday, 25-Dec-26 10:00:30 GMT | x
            30000    | Retry-After    | Fri Dec 25 10:00:30 2026       | x
            0        | Retry-After    | Fri, 25 Dec 2026 09:00:00 GMT  | x
            200      | Retry-After    | soon                           | Please try again in 200ms.
            90500    | Other          | x                              | Please try again in 1m30.5s.
            34070    | Other          | x                              | Please retry in 34.07s
            6000     | Other          | x                              | Please retry after 6 seconds.
            7000     | Other          | x                              | {"error":{"details":[{"retryDelay": "7s"}]}}
            """)
    void aWaitIsReadInEveryForm(long millis, String name, String value, String body) {
        HttpHeaders headers = headers(name, value, "Date", "Fri, 25 Dec 2026 10:00:00 GMT");
        assertThat(failures.refused(429, headers, body).retryAfterMillis()).isEqualTo(millis);
    }

    @Test
    void aKeyAtTheEdgeOfTheQuoteLeavesNoPart() {
        String body = "nothing\033" + "x".repeat(ProviderErrors.MAX_QUOTED_CHARACTERS - 13) + KEY + "y".repeat(5000);
        String message = failures.refused(500, headers(), body).message();
        assertThat(message).contains("nothing").doesNotContain("123", "\033", "yy");
    }

    private static HttpHeaders headers(String... namesAndValues) {
        Map<String, List<String>> map = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            map.put(namesAndValues[i], List.of(namesAndValues[i + 1]));
        }
        return HttpHeaders.of(map, (name, value) -> true);
    }
}
