package dev.troupe.agent.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class McpToolSelectionTest {
    private final List<String> warnings = new ArrayList<>();

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    private static JsonNode tool(String name, String schema) {
        return Json.object().put("name", name).set("inputSchema", json(schema));
    }

    private static List<JsonNode> tools(int count) {
        return IntStream.range(0, count).mapToObj(i -> tool("t" + i, "{}")).toList();
    }

    private Map<String, McpToolDefinition> choose(List<JsonNode> tools) {
        return McpToolSelection.choose(Map.of("s", tools), 1_000_000, warnings::add);
    }

    @Test
    void namesAreValidDistinctAndIndependentOfTheServersOrder() {
        List<JsonNode> tools =
                new ArrayList<>(Stream.of("a.b", "a/b", "a_b", "größe", "x".repeat(61), "x".repeat(62), "x".repeat(63))
                        .map(name -> tool(name, "{}"))
                        .toList());
        Map<String, McpToolDefinition> offers = choose(tools);
        assertThat(offers.keySet()).hasSize(7).allMatch(name -> name.matches("s__[\\w-]{1,61}"));
        assertThat(offers.get("s__a_b").tool()).isEqualTo("a_b");
        assertThat(offers).containsKey("s__" + "x".repeat(61));

        Collections.shuffle(tools, new Random(1));
        assertThat(choose(tools)).containsExactlyEntriesOf(offers);
    }

    @Test
    void aToolThatRunsOnlyAsATaskIsLeftOut() {
        assertThat(choose(List.of(
                        json("{'name':'slow','inputSchema':{},'execution':{'taskSupport':'required'}}"),
                        json("{'name':'either','inputSchema':{},'execution':{'taskSupport':'optional'}}"))))
                .containsOnlyKeys("s__either");
        assertThat(warnings).singleElement().asString().contains("s__slow", "tasks");
    }

    @Test
    void unknownKeywordsAreDroppedButNotPropertiesOrDataOfThatName() {
        assertThat(McpSchemas.portable(json("{'properties':{'x-a':{'x-mcp-header':'A','default':{'x-b':1}}}}")))
                .isEqualTo(json("{'type':'object','properties':{'x-a':{'default':{'x-b':1}}}}"));
    }

    @Test
    void aChoiceAtTheRootBecomesOneObjectThatAllowsEveryBranch() {
        assertThat(McpSchemas.portable(json("""
                {'oneOf': [{'$ref': '#/$defs/a'}, {'properties': {'op': {'const': 'b'}, 'y': {}}, 'required': ['op', 'y']}],
                 'allOf': [{'properties': {'z': {}}, 'required': ['z']}],
                 '$defs': {'a': {'properties': {'op': {'const': 'a'}}, 'required': ['op']}}}"""))).isEqualTo(json("""
                {'type': 'object', 'required': ['z', 'op'],
                 'properties': {'z': {}, 'y': {}, 'op': {'anyOf': [{'const': 'a'}, {'const': 'b'}]}},
                 '$defs': {'a': {'properties': {'op': {'const': 'a'}}, 'required': ['op']}}}"""));
    }

    @Test
    void aRootThatRefersToItselfEnds() {
        assertThat(choose(List.of(tool("t", "{'$ref': '#/$defs/a', '$defs': {'a': {'$ref': '#/$defs/a'}}}"))))
                .hasSize(1);
    }

    @Test
    void olderDraftsAndBareArraysAreMended() {
        McpToolDefinition offer = choose(List.of(tool("t", """
                {'$schema': 'draft-04', 'required': ['ids[]', 'gone'], 'properties': {
                  'ids[]': {'type': 'array', 'required': true},
                  'required': {'type': 'array', 'items': [{'type': 'number', 'exclusiveMinimum': true}]}}}"""))).get("s__t");
        assertThat(offer.spec().parameters()).isEqualTo(json("""
                {'type': 'object', 'required': ['ids__'], 'properties': {
                  'ids__': {'type': 'array', 'items': {}},
                  'required': {'type': 'array', 'prefixItems': [{'type': 'number'}], 'items': {}}}}"""));
    }

    @Test
    void aToolWithABrokenSchemaIsLeftOutAlone() {
        assertThat(choose(List.of(
                        tool("typo", "{'properties': {'a': {'type': 'text'}}}"),
                        tool("dangling", "{'properties': {'a': {'$ref': '#/components/a'}}}"),
                        tool("good", "null"))))
                .containsOnlyKeys("s__good");
        assertThat(warnings).singleElement().asString().contains("s__dangling, s__typo");
    }

    @Test
    void aSchemaOverTheLimitLosesItsProseAndThenItsPlace() {
        String schema = "{'type':'object','properties':{'description':{'%s':'%s'}}}";
        int room = McpToolDefinition.MAX_SCHEMA_CHARACTERS
                - schema.formatted("title", "").length();
        Map<String, McpToolDefinition> offers = choose(List.of(
                tool("fits", schema.formatted("title", "x".repeat(room))),
                tool("wordy", schema.formatted("title", "x".repeat(room + 1))),
                tool("large", schema.formatted("const", "x".repeat(room + 1)))));
        assertThat(offers).containsOnlyKeys("s__fits", "s__wordy");
        assertThat(offers.get("s__fits").spec().parameters().toString())
                .hasSize(McpToolDefinition.MAX_SCHEMA_CHARACTERS);
        assertThat(offers.get("s__wordy").spec().parameters().get("properties")).isEqualTo(json("{'description':{}}"));
    }

    @Test
    void aLargeServerLeavesRoomForASmallOne() {
        Map<String, List<JsonNode>> listed =
                new TreeMap<>(Map.of("big", tools(McpToolSelection.MAX_TOOLS), "small", tools(1)));
        assertThat(McpToolSelection.choose(listed, 1_000_000, warnings::add))
                .hasSize(McpToolSelection.MAX_TOOLS)
                .containsKey("small__t0");
        assertThat(warnings).singleElement().asString().contains("no room");
    }

    @Test
    void aSmallContextTakesFewerTools() {
        int each = choose(tools(1)).get("s__t0").characters();
        assertThat(McpToolSelection.choose(Map.of("s", tools(5)), 3L * each, warnings::add))
                .hasSize(3);
    }

    @Test
    void longDescriptionsAreClippedAndCountTowardsTheTotal() {
        List<JsonNode> wordy = IntStream.range(0, McpToolSelection.MAX_TOOLS)
                .<JsonNode>mapToObj(i -> Json.object().put("name", "t" + i).put("description", "x".repeat(5000)))
                .toList();
        Map<String, McpToolDefinition> offers = choose(wordy);
        assertThat(offers.get("s__t0").spec().description()).hasSize(McpToolDefinition.MAX_DESCRIPTION_CHARACTERS);
        assertThat(offers.values().stream()
                        .mapToInt(McpToolDefinition::characters)
                        .sum())
                .isBetween(McpToolSelection.MAX_CHARACTERS - 1100, McpToolSelection.MAX_CHARACTERS);
    }

    @Test
    void contentThatIsNotTextBecomesALine() {
        assertThat(McpResultText.text(json("""
                {'content': [{'type': 'text', 'text': 'Look:'}, {'type': 'image', 'mimeType': 'image/png', 'data': 'AAAAAA=='},
                  {'type': 'resource_link', 'uri': 'file:///a'}, {'type': 'resource', 'resource': {'uri': 'x:b', 'text': 'B'}},
                  {'type': 'hologram'}], 'structuredContent': {'twice': true}}"""))).isEqualTo("""
                Look:
                [image, image/png, 4 bytes, not shown]
                [link, file:///a]
                [resource, x:b]
                B
                [hologram, not shown]""");
        assertThat(McpResultText.text(json("{'structuredContent': {'a': 1}}"))).isEqualTo("{\"a\":1}");
        assertThat(McpResultText.text(json("{}"))).isEqualTo("(no output)");
    }
}
