package dev.troupe.coordinator.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.troupe.config.document.Documents;
import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.Setup;
import dev.troupe.state.model.Plan;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

class PlanReaderTest {
    private static final Path SCHEMA = Path.of("../docs/plan.schema.json");
    private static final String FULL = """
            version: 1
            goal: "Replace OldLog: all of it"
            setup: {run: npm ci, when: package*.json}
            copy: ./.env
            verify: [npm test, '! git grep OldLog']
            protect: test/**
            keep_green: yes
            network: false
            command_time: 1h30m
            tasks:
              - {id: survey, kind: investigate, prompt: "Which features?\\nAll.", role: dba}
              - id: callers
                needs: survey
                each: {glob: ["src/**/*.{ts,tsx}", "!src/gen/**"], grep: '\\bOldLog', per: 10, by: package.json, optional: true}
                scope: [package.json]
                run: true
                check: '! git grep -n OldLog -- "$@"'
                prompt: "123"
                limits: {steps: 30, time: 10m, tokens: 400_000, cost: $1.50}
                model: ollama/qwen3:8b
            """;

    private static Plan read(String text) {
        return read(text, null);
    }

    private static Plan read(String text, Limits ceiling) {
        PlanConstraints rules =
                new PlanConstraints("The goal", Set.of("landed"), Set.of("dba"), ceiling, false, false, model -> {});
        return new PlanReader(rules).read(Documents.parse(text.getBytes(UTF_8), "plan.yaml"));
    }

    @Test
    void everyKeyIsReadAndOneStringStandsForAList() {
        Plan plan = read(FULL);

        assertThat(Records.values(plan))
                .containsEntry("goal", "Replace OldLog: all of it")
                .containsEntry("setup", new Setup("npm ci", List.of("package*.json"), null))
                .containsEntry("copy", List.of(".env"))
                .containsEntry("verify", List.of("npm test", "! git grep OldLog"))
                .containsEntry("protect", List.of("test/**"))
                .containsEntry("keepGreen", true)
                .containsEntry("network", false)
                .containsEntry("commandMillis", 5_400_000L)
                .containsEntry("allow", null);
        assertThat(Records.values(plan.tasks().get(1)))
                .containsEntry("id", "callers")
                .containsEntry("readOnly", false)
                .containsEntry("needs", List.of("survey"))
                .containsEntry("prompt", "123")
                .containsEntry("run", "true")
                .containsEntry("check", "! git grep -n OldLog -- \"$@\"")
                .containsEntry("scope", List.of("package.json"))
                .containsEntry("limits", new Plan.Asks(30, 600_000L, 400_000L, 1.5))
                .containsEntry("model", "ollama/qwen3:8b")
                .containsEntry("role", null);
        assertThat(Records.values(plan.tasks().get(1).each()))
                .containsEntry("glob", List.of("src/**/*.{ts,tsx}", "!src/gen/**"))
                .containsEntry("grep", "\\bOldLog")
                .containsEntry("per", 10)
                .containsEntry("by", "package.json")
                .containsEntry("optional", true);
    }

    @Test
    void whatEachLeavesOutGetsItsDefault() {
        Function<String, Plan.Each> each = text -> read("tasks: {id: a, run: x, each: " + text + "}")
                .tasks()
                .get(0)
                .each();

        assertThat(each.apply("src/*")).isEqualTo(Plan.Each.of(List.of("src/*"), 20));
        assertThat(each.apply("{grep: x}").glob()).containsExactly("**");
        assertThat(each.apply("{glob: a, by: pom.xml}").per()).isEqualTo(PlanReader.MAX_PER_SHARD);
    }

    @Test
    void everyComponentOfAPlanHasItsKey() {
        for (KeySet<?> keys : List.of(PlanKeys.PLAN, PlanKeys.TASK, PlanKeys.EACH, PlanKeys.LIMITS)) {
            assertThat(keys.keys().stream().map(PlanKey::component).filter(Objects::nonNull))
                    .containsExactlyInAnyOrderElementsOf(Stream.of(keys.type().getRecordComponents())
                            .map(RecordComponent::getName)
                            // These come from the command line, and not from the plan's text.
                            .filter(name -> !Set.of("overrides", "folder").contains(name))
                            .toList());
        }
    }

    /** A file that is out of date is written anew, so the next run passes. */
    @Test
    void thePublishedSchemaIsTheOneThatTheKeysDeclare() throws IOException {
        String published = Files.readString(SCHEMA);
        String declared = PlanSchema.PUBLISHED.json().toPrettyString().replace("\" : ", "\": ") + "\n";
        if (!published.equals(declared)) {
            Files.writeString(SCHEMA, declared);
        }
        assertThat(published.equals(declared))
                .withFailMessage("docs/plan.schema.json was out of date, and has been rewritten. Commit it.")
                .isTrue();
    }

    @Test
    void aWrittenPlanReadsBackTheSameWhateverItsText() {
        assertThat(read(PlanWriter.yaml(read(FULL)))).isEqualTo(read(FULL));
        List<String> pieces = List.of(
                "!", " ", "\n", "\t", "#", ": ", "'", "\"", "\\", "null", "~", "*", "&", "é", "🎭", "\033", "- ", "{",
                "$@", "\r", "\u0085", "\u2028", "---");
        Random random = new Random(3);
        for (int round = 0; round < 500; round++) {
            String text = random.ints(random.nextInt(6), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(joining())
                    + (round % 2 == 0 ? "x" : "null")
                    + pieces.get(random.nextInt(pieces.size()));
            Plan plan = Plan.of("Goal", List.of(Plan.Task.prompted("no", false, text)));
            assertThat(read(PlanWriter.yaml(plan))).isEqualTo(plan);
        }
    }

    @Test
    void aModelMayAskForLessAndNeverForMore() {
        assertThat(read(FULL, new Limits(10, 3_600_000, 1000, 5)).tasks().get(1).limits())
                .isEqualTo(new Plan.Asks(10, 600_000L, 1000L, 1.5));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tasks: []                                                   | has no tasks
            - id: a                                                     | a plan is a set of keys
            tasks: {run: x}                                             | has no 'id'
            tasks: {id: Big, run: x}                                    | not a valid id
            tasks: {id: q12, run: x}                                    | reserved
            tasks: {id: a}                                              | nothing to do
            tasks: [{id: a, run: x}, {id: a, run: y}]                   | two tasks have the id 'a'
            tasks: [{id: api, run: x}, {id: b, run: y, needs: apis}]    | Did you mean 'api'?
            tasks: {id: a, run: x, needs: a}                            | a -> a
            tasks: {id: a, run: x, kind: read}                          | one of edit, investigate
            tasks: {id: a, run: x, each: {per: 2}}                      | needs a 'glob', a 'grep' or a 'from'
            tasks: {id: a, run: x, each: {grep: 'f('}}                  | not a Java regular expression
            tasks: {id: a, run: x, each: {grep: "\\bword"}}              | backspace
            tasks: {id: a, run: x, each: {glob: a, per: 5001}}          | per: expected a whole number from 1 to 5,000
            tasks: {id: a, run: x, limits: {steps: 0}}                  | from 1
            tasks: {id: a, run: x, role: dab}                           | no role 'dab'
            {copy: ../secrets, tasks: {id: a, run: x}}                  | not a path inside the repository
            {keep_green: true, tasks: {id: a, run: x}}                  | Add 'verify'
            {keep-green: true, tasks: {id: a, run: x}}                  | Did you mean 'keep_green'?
            """)
    void eachMistakeIsNamedWithItsPlace(String text, String cause) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(UserError.class)
                .hasMessageStartingWith("plan.yaml, line 1: ")
                .hasMessageContaining(cause);
    }

    @Test
    void aPlanMayNeedATaskThatIsDoneAlready() {
        assertThat(read("tasks: {id: a, run: x, needs: landed}").tasks().get(0).needs())
                .containsExactly("landed");
    }

    @Test
    void theLongestChainIsAcceptedAndOneTaskMoreIsRefused() {
        Function<Integer, String> chain = count -> "tasks:\n"
                + IntStream.range(0, count)
                        .mapToObj(n ->
                                "- {id: t" + n + ", run: x" + (n + 1 < count ? ", needs: t" + (n + 1) : "") + "}\n")
                        .collect(joining());

        assertThat(read(chain.apply(PlanReader.MAX_TASKS)).tasks()).hasSize(10_000);
        assertThatThrownBy(() -> read(chain.apply(PlanReader.MAX_TASKS + 1)))
                .hasMessageContaining("the limit is 10,000");
    }

    @Test
    void thePublishedSchemaTakesWrittenPlansAndTheExamples() throws IOException {
        Schema validator = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(PlanSchema.PUBLISHED.json().toString());
        Function<String, List<?>> errors =
                yaml -> validator.validate(Json.MAPPER.<JsonNode>valueToTree(new Yaml().load(yaml)));
        assertThat(errors.apply(PlanWriter.yaml(read(FULL)))).isEmpty();
        assertThat(errors.apply("tasks: [{id: a, run: x, scoop: y}]")).isNotEmpty();
        try (Stream<Path> files = Files.walk(Path.of("../examples"), 2)) {
            for (Path example : files.filter(file -> file.endsWith("plan.yaml")).toList()) {
                assertThat(errors.apply(Files.readString(example)))
                        .as(example.toString())
                        .isEmpty();
            }
        }
    }
}
