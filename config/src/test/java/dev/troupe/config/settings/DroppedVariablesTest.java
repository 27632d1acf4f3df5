package dev.troupe.config.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DroppedVariablesTest {
    private final DroppedVariables dropped =
            new Secrets(Map.of("NEW_KEY", "title", "OLD_KEY", "name", "COLOUR", "red"), List.of("OLD_KEY")).dropped();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo $NEW_KEY",
                "sed \"s/it's/${NEW_KEY}/\" a 'b'",
                "echo ${NEW_KEY:-x}",
                "# don't\necho $NEW_KEY 'a'",
                "NEW_KEY=\"$NEW_KEY\" make",
                "cat <<EOF\nit's $NEW_KEY, isn't it\nEOF",
                "xargs bash -c 'echo $NEW_KEY'",
                "perl -pi -e 's/a/$ENV{NEW_KEY}/' b",
                "python3 -c 'import os; print(os.environ.get(\"NEW_KEY\"))'",
                "node -p process.env.NEW_KEY",
                "printenv NEW_KEY"
            })
    void aCommandReadsIt(String command) {
        assertThat(dropped.readBy(command)).containsExactly("NEW_KEY");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo $OLD_KEY $COLOUR $NEW_KEYS $UNSET_KEY",
                "git grep -F '$NEW_KEY'",
                "sh check.sh '$NEW_KEY'",
                "echo \"\\$NEW_KEY\" \\$NEW_KEY # $NEW_KEY",
                "sed s/NEW_KEY/KEY/ a",
                "perl -pi -e 's/process.env.NEW_KEY/key/' a",
                "NEW_KEY=a; echo $NEW_KEY",
                "for NEW_KEY in a b; do echo $NEW_KEY; done",
                "while read -r a NEW_KEY; do echo $NEW_KEY; done",
                "cat > a <<'EOF'\n$NEW_KEY\nEOF"
            })
    void aCommandDoesNotReadIt(String command) {
        assertThat(dropped.readBy(command)).isEmpty();
    }

    @Test
    void anOutputThatNamesItGetsAHint() {
        assertThat(dropped.hintAfter("KeyError: 'NEW_KEY'")).contains("--env NEW_KEY");
        assertThat(dropped.hintAfter("RENEW_KEY and OLD_KEY are wrong")).isEmpty();
    }
}
