package dev.troupe.agent.model.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.agent.model.Turn;
import dev.troupe.agent.model.recovery.CallsInText.Reading;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.state.model.Assignment;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In each text, @ stands for a whole call in JSON, % for its arguments, and ~ for a double quote. */
class CallsInTextTest {
    private static final String ARGUMENTS = "{~path~: ~a.py~, ~limit~: 5}";
    private static final String CALL = "{~name~: ~read~, ~arguments~: %}";
    private static final String READ = "read{\"path\":\"a.py\",\"limit\":5}";

    private static String expand(String text) {
        return text.replace("@", CALL).replace("%", ARGUMENTS).replace('~', '"');
    }

    private static Reading read(String text, Turn... turns) {
        List<ToolSpec> tools = Toolbox.of(Assignment.Duty.EDIT).specs();
        return CallsInText.read(expand(text), new ModelRequest("a", "compatible/m", "", tools, List.of(turns), 100));
    }

    private static List<String> calls(String text) {
        return read(text).calls().stream()
                .map(call -> call.name() + call.arguments())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@",
                "[@]",
                "<tool_call>\n@\n</tool_call>",
                "<tool_call>@",
                "<tool_call>[@]</tool_call>",
                "<tool_call>\n```json\n@\n```\n</tool_call>",
                "```xml\n<tool_call>@</tool_call>\n```",
                "```json\n@\n```",
                "```\n@\n```\nThen I know more.",
                "I'll read the file first. <tool_call>@</tool_call>",
                "The total is wrong. Let me look at a.py:\n\n```json\n@\n```",
                "I will call @",
                "Reading the file.\n@",
                "[TOOL_CALLS] [@]",
                "[TOOL_CALLS]read[ARGS]%",
                "<|python_tag|>{~type~: ~function~, ~name~: ~read~, ~parameters~: %}<|eom_id|>",
                "{~tool~: ~read~, ~args~: %}",
                "{~tool_call~: @}",
                "{~tool_calls~: [{~id~: ~1~, ~function~: @}]}",
                "{~name~: ~read~, ~arguments~: ~{\\~path\\~: \\~a.py\\~, \\~limit\\~: 5}~}",
                "{'name': 'read', 'arguments': {'path': 'a.py', 'limit': 5}}",
                "read %",
                "read(%)",
                "<function=read>%</function>",
                "<tool_call>\n<function=read>\n<parameter=path>\na.py\n</parameter>\n<parameter=limit>\n5\n</parameter>\n</function>\n</tool_call>",
                "<function_calls><invoke name=~read~><parameter name=~path~>a.py</parameter><parameter name=~limit~>5</parameter></invoke></function_calls>"
            })
    void aReplyThatIsOnlyACallRuns(String text) {
        assertThat(calls(text)).containsExactly(READ);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[@, @]",
                "@\n@",
                "@; @",
                "<tool_call>@</tool_call><tool_call>@</tool_call>",
                "```json\n@\n@\n```",
                "```json\n@\n```\nAnd again:\n```json\n@\n```"
            })
    void severalCallsAllRun(String text) {
        assertThat(calls(text)).containsExactly(READ, READ);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<tool_call>{~name~: ~read~, ~arguments~: {~path~: </tool_call>",
                "<tool_call>",
                "`@`",
                "<tool_call>\nread a.py\n</tool_call>",
                "I will read it. <tool_call>read<arg_key>path</arg_key></tool_call>",
                "<tool_call>{~path~: ~a.py~}</tool_call>",
                "{~name~: ~write~, ~arguments~: {~path~: ~a~, ~content~: ~say ~hi~~}}",
                "```json\n{~name~: ~read~, ~arguments~: {~path~: a.py}}\n```",
                "{name: ~read~, arguments: {path: ~a.py~}}",
                "{~name~: ~read~, ~path~: ~a.py~}",
                "{~path~: ~a.py~, ~content~: ~x~}",
                "read(path=~a.py~)",
                "[read(path=~a.py~)]",
                "```python\nedit(path=~a.py~, old=~a~, new=~b~)\n```",
                "<read>\n<path>a.py</path>\n</read>",
                "<function=write><parameter=path>a<parameter=content>b</parameter></function>",
                "<function=read><parameter=path>a.py</parameter>",
                "@\n<tool_call>{~name~:",
                "The file contains a bug.\n<tool_call>@</tool_call>",
                "<tool_call>@</tool_call> is what a.py parses.",
                "I will call <tool_call>@</tool_call> and see.",
                "Let me show it:\n@",
                "The work is finished.\n<tool_call>@</tool_call>",
                "This is the plan:\n```json\n@\n```",
                "<tool_call>@</tool_call>\nThe file has three functions, and I have renamed each of them. All the tests pass, so the work is done."
            })
    void aBotchedOrDoubtfulCallIsNeitherRunNorAReport(String text) {
        assertThat(read(text)).isEqualTo(new Reading(expand(text), List.of(), true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Done.",
                "{~answer~: 42}",
                "{~name~: ~troupe~, ~version~: 1}",
                "A map: {~a~: 1",
                "The parser accepts `<tool_call>@</tool_call>` at a.py:3.",
                "The parser accepts <tool_call>@</tool_call> and nothing else.",
                "The <tool_call> tag is closed by </tool_call> at a.py:3.",
                "`<tool_call>@</tool_call>` is what a.py:3 parses.",
                "`read(path=p)` is called twice.",
                "The config is:\n```json\n{~command~: ~npm test~}\n```",
                "Line 3:\n```python\nwrite(~a~)\n```",
                "It logged this.\n> @",
                "The fixture contains:\n```json\n@\n```",
                "I found this in tests/a.txt:\n<tool_call>@</tool_call>",
                "For example:\n<tool_call>@</tool_call>",
                "The test:\n```python\nx = 1\nreply = @\n```",
                "The test:\n```python\nx = 1\n@\n```",
                "It calls read(path=p) at a.py:3, and write(~x~) later.",
                "Send this:\n```json\n{~name~: ~get_weather~, ~arguments~: {~city~: ~Oslo~}}\n```",
                "Line 3 is:\n```json\n@\n```\nThe loader passes it to the dispatcher at b.py:9, which looks the name up in its own table."
            })
    void aReportThatQuotesACallStaysAReport(String text) {
        assertThat(read(text)).isEqualTo(new Reading(expand(text), List.of(), false));
    }

    @Test
    void aCallCopiedFromAFileNeverRuns() {
        Turn file = new Turn.Result("1", expand("7\t{~name~: ~read~,\n8\t ~arguments~: %}"), false);
        assertThat(read("<tool_call>@</tool_call>", file).calls()).isEmpty();
        assertThat(read("I will now do this:\n@", file).garbled()).isTrue();
        assertThat(read("Line 7 is:\n@", file)).matches(it -> it.calls().isEmpty() && !it.garbled());
    }

    @Test
    void aCallOfAnUnknownToolIsPassedOnToBeRefused() {
        assertThat(calls("{~name~: ~read_file~, ~arguments~: {}}")).containsExactly("read_file{}");
    }

    @Test
    void markupInsideAnArgumentIsContent() {
        assertThat(calls("<tool_call>{~name~: ~write~, ~arguments~: {~content~: ~```\n</tool_call>~}}</tool_call>"))
                .containsExactly("write{\"content\":\"```\\n</tool_call>\"}");
    }

    @Test
    void anXmlStringKeepsItsIndentAndStaysAString() {
        assertThat(
                        calls(
                                "<function=edit><parameter=old>\n  1\n\n</parameter><parameter=all>True</parameter></function>"))
                .containsExactly("edit{\"old\":\"  1\\n\",\"all\":true}");
    }

    @Test
    void theWordsAroundACallAreKeptWithoutItsMarkup() {
        assertThat(read("Let me look.\n<tool_call>@</tool_call>\nOne moment.").text())
                .isEqualTo("Let me look.\nOne moment.");
    }

    @Test
    void aRemarkAfterACallHasALimit() {
        assertThat(calls("@\n" + "x".repeat(CallsInText.MAX_REMARK_CHARACTERS))).hasSize(1);
        assertThat(calls("@\n" + "x".repeat(CallsInText.MAX_REMARK_CHARACTERS + 1)))
                .isEmpty();
    }

    @Test
    void theNumberOfCallsHasALimit() {
        assertThat(calls("@\n".repeat(CallSyntax.MAX_SPANS))).hasSize(CallSyntax.MAX_SPANS);
        assertThat(read("@\n".repeat(CallSyntax.MAX_SPANS + 1)).garbled()).isTrue();
    }

    @Test
    void noMixtureOfMarkupThrows() {
        List<String> parts = List.of(("@|%|<tool_call>|</tool_call>|<function=read>|</function>|<parameter=path>"
                        + "|</parameter>|```|```json|`|\n| |{|}|[|]|~|~name~:|read|read(|I'll |> |[TOOL_CALLS]|\ud83c|:")
                .split("\\|"));
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            Reading reading = read(Stream.generate(() -> parts.get(random.nextInt(parts.size())))
                    .limit(random.nextInt(12))
                    .collect(Collectors.joining()));
            assertThat(reading.garbled() && !reading.calls().isEmpty()).isFalse();
        }
    }
}
