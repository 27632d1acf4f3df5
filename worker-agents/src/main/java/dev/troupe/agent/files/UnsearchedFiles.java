package dev.troupe.agent.files;

import static java.util.stream.Collectors.joining;

import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The files that a search passed over. Naming them keeps "not searched" from being read as "not there". */
public final class UnsearchedFiles {
    public enum Reason {
        TOO_LARGE("large file", " past the limit of size"),
        UNREADABLE("unreadable file", ""),
        LFS_POINTER("LFS pointer", ""),
        SUBMODULE("submodule", ""),
        BINARY("binary file", "");

        private final String noun;
        private final String detail;

        Reason(String noun, String detail) {
            this.noun = noun;
            this.detail = detail;
        }
    }

    private final Map<Reason, List<String>> paths = new EnumMap<>(Reason.class);

    public void add(Reason reason, String path) {
        paths.computeIfAbsent(reason, key -> new ArrayList<>()).add(ResolvedPath.label(path));
    }

    public boolean isEmpty() {
        return paths.isEmpty();
    }

    /** Such as "1 submodule (lib); 3 binary files (a.png, b.png and 1 more)". */
    public String describe(int maxNames) {
        return paths.entrySet().stream()
                .map(entry -> Text.count(entry.getValue().size(), entry.getKey().noun) + entry.getKey().detail + " ("
                        + Text.some(entry.getValue(), maxNames) + ")")
                .collect(joining("; "));
    }
}
