package dev.troupe.config.settings;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.support.text.Text;
import java.util.List;

/** A way in which a result may fall short of its tests and still be verified, if the user allows it. */
public enum Allowance {
    FEWER_TESTS,
    KNOWN_FAILURES;

    public static List<Allowance> read(DocumentNode node) {
        return node.items().stream()
                .map(item -> item.choice(Allowance.class))
                .distinct()
                .toList();
    }

    /** Returns the name that users write, such as {@code fewer-tests}. */
    public String label() {
        return Text.label(this).replace('_', '-');
    }
}
