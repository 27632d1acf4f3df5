package dev.troupe.config.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.support.io.Json;
import java.time.DayOfWeek;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentNodeTest {
    @ParameterizedTest
    @ValueSource(strings = {"64000", "64,000", "64_000", "+64000", " 64000 ", "64000.0"})
    void readsAWholeNumberAsPeopleWriteIt(String text) {
        assertThat(of(text).whole(64_000, 64_000)).isEqualTo(64_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "11", "-1", "1.5", "1,0", "1.000", "ten", "", "99999999999999999999"})
    void refusesAnyOtherNumberAndGivesTheRange(String text) {
        assertThatThrownBy(() -> of(text).whole(1, 10))
                .hasMessage("--flag: expected a whole number from 1 to 10, found '" + text + "'.");
    }

    @Test
    void readsDollars() {
        assertThat(List.of("1.50", "$1.5", "15e-1")).allMatch(text -> of(text).dollars() == 1.5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "NaN", "Infinity", "1,50", "1d", "$"})
    void refusesWhatIsNoAmount(String text) {
        assertThatThrownBy(() -> of(text).dollars()).hasMessageContaining("such as 1.50");
    }

    @Test
    void readsFlags() {
        assertThat(List.of("true", "Yes", "on", "1")).allMatch(text -> of(text).flag());
        assertThat(List.of("FALSE", "no", "off", "0")).noneMatch(text -> of(text).flag());
        assertThat(of(null).flag()).isFalse();
        assertThatThrownBy(() -> of("maybe").flag()).hasMessageContaining("true or false");
    }

    @Test
    void readsAChoiceInAnyCaseAndListsTheOthers() {
        assertThat(of("Monday").choice(DayOfWeek.class)).isEqualTo(DayOfWeek.MONDAY);
        assertThatThrownBy(() -> of("x").choice(DayOfWeek.class)).hasMessageContaining("one of monday, tuesday");
    }

    @Test
    void oneValueIsAListOfOne() {
        assertThat(of("a").texts()).containsExactly("a");
        assertThat(of(null).texts()).isEmpty();
    }

    @Test
    void anAbsentValueIsNotRead() {
        assertThat(yaml("a: b").get("c").get("d").ifPresent(DocumentNode::text)).isNull();
    }

    @Test
    void refusesWhatIsNotText() {
        assertThatThrownBy(() -> of(" ").text()).hasMessageContaining("expected text");
        assertThatThrownBy(() -> of("a\0").text()).hasMessageContaining("NUL");
        assertThatThrownBy(() -> yaml("[a]").text()).hasMessageContaining("found a list");
        assertThatThrownBy(() -> yaml("- echo a: b").texts()).hasMessageContaining("put it in quotes");
    }

    @Test
    void anUnknownKeyGetsASuggestionOrTheList() {
        List<String> keys = List.of("goal", "tasks");
        assertThatThrownBy(() -> yaml("goal: a\ntaks: b").allowOnly(keys))
                .hasMessage("plan, line 2: unknown key 'taks'. Did you mean 'tasks'?");
        assertThatThrownBy(() -> yaml("colour: b").allowOnly(keys))
                .hasMessageEndingWith("The keys here are goal, tasks.");
    }

    @Test
    void fieldsKeepTheirOrder() {
        assertThat(yaml("z: 1\na: 2\nm: 3").fields().keySet()).containsExactly("z", "a", "m");
    }

    @Test
    void aParsersErrorGetsThePlace() {
        assertThatThrownBy(() -> of("10").millis()).hasMessageStartingWith("--flag: '10' is not a duration");
    }

    @Test
    void placesInJsonArgumentsArePaths() {
        DocumentNode plan = DocumentNode.of("plan", Json.parse("{\"tasks\": [{}, {\"id\": null}]}"));
        assertThatThrownBy(() -> plan.get("tasks").items().get(1).get("id").text())
                .hasMessage("plan.tasks[1].id: expected text, found nothing.");
    }

    @Test
    void readsAmountsThatJavaPrintsWithAnExponent() {
        assertThat(DocumentNode.of("cost", Json.parse("0.0005")).dollars()).isEqualTo(0.0005);
        assertThat(DocumentNode.of("tokens", Json.parse("20000000.0")).whole(1, 20_000_000))
                .isEqualTo(20_000_000);
    }

    private static DocumentNode of(String text) {
        return DocumentNode.scalar("--flag", text);
    }

    private static DocumentNode yaml(String text) {
        return Documents.parse(text.getBytes(UTF_8), "plan");
    }
}
