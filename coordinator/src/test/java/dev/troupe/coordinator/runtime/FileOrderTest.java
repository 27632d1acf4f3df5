package dev.troupe.coordinator.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.state.event.RunEvent.TaskSharded;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FileOrderTest {
    private static OrderPairs pairs(String output, List<String> files) {
        return new OrderPairs(output, new PrintedPaths(files, List.of("/repo"), List.of()));
    }

    /** Each file is a shard of its own. */
    private static List<List<Integer>> waits(String output, List<String> files, Set<String> modules) {
        return new FileOrder(pairs(output, files).successors(), files, modules)
                .waits(files.stream()
                        .map(file -> new TaskSharded.Shard(List.of(file), null))
                        .toList());
    }

    private static Set<Integer> before(int entry, List<List<Integer>> waits, int shards) {
        Set<Integer> found = new TreeSet<>();
        for (int other : waits.get(entry)) {
            if (other < shards) {
                found.add(other);
            }
            found.addAll(before(other, waits, shards));
        }
        return found;
    }

    @Test
    void aShardWaitsForExactlyThoseThatReachItAndThatItDoesNotReach() {
        int count = 8;
        // The last two folders have no file, and only pass the order on.
        List<String> files =
                IntStream.range(0, count - 2).mapToObj(n -> "m" + n + "/f").toList();
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            boolean[][] reaches = new boolean[count][count];
            StringBuilder output = new StringBuilder("m0 m0\n");
            for (int pair = random.nextInt(12); pair > 0; pair--) {
                int from = random.nextInt(count);
                int to = random.nextInt(count);
                reaches[from][to] = true;
                output.append("m" + from + " m" + to + "\n");
            }
            for (int via = 0; via < count; via++) {
                for (int from = 0; from < count; from++) {
                    for (int to = 0; to < count; to++) {
                        reaches[from][to] |= reaches[from][via] && reaches[via][to];
                    }
                }
            }
            List<List<Integer>> waits = waits(output.toString(), files, Set.of());
            FileOrder order = new FileOrder(pairs(output.toString(), files).successors(), files, Set.of());
            for (int shard = 0; shard < files.size(); shard++) {
                Set<Integer> expected = new TreeSet<>();
                for (int other = 0; other < files.size(); other++) {
                    if (reaches[other][shard] && !reaches[shard][other]) {
                        expected.add(other);
                        assertThat(order.level(files.get(other))).isLessThan(order.level(files.get(shard)));
                    }
                }
                assertThat(before(shard, waits, files.size())).as("%s", output).isEqualTo(expected);
            }
        }
    }

    @Test
    void aFileKeepsItsFoldersOrderAndAModuleIsNoPartOfItsParent() {
        List<String> files = List.of("app/a", "lib/x", "lib/y", "pom.xml");

        assertThat(before(0, waits("lib app\nlib/y lib/x\n", files, Set.of()), 4))
                .containsExactly(1, 2);
        assertThat(before(0, waits(". lib\nlib app\n", files, Set.of("", "lib", "app")), 4))
                .containsExactly(1, 2, 3);
        assertThat(before(1, waits("./ /repo/lib/\n", files, Set.of()), 4)).containsExactly(0, 3);
    }

    @Test
    void theOrderGrowsWithTheFilesAndNotWithTheirProductOrDepth() {
        List<String> files = new ArrayList<>();
        StringBuilder chain = new StringBuilder("a b\n");
        for (int n = 0; n < 5000; n++) {
            files.addAll(List.of("a/" + n, "b/" + n, "c/" + n));
            chain.append("c/" + n + " c/" + (n + 1) + "\n");
        }

        assertThat(waits(chain.toString(), files, Set.of()).stream()
                        .mapToInt(List::size)
                        .sum())
                .isLessThanOrEqualTo(2 * files.size());
    }

    @Test
    void outputThatWouldLoseTheOrderIsRefusedAndNoiseIsAWarning() {
        List<String> files = List.of("my lib/a", "app/b");

        OrderPairs pairs = pairs("npm warn old lockfile here\nmy lib app\ngone app\n", files);

        assertThat(pairs.successors().get("my lib")).containsExactly("app");
        assertThat(pairs.warnings().toString()).contains("gone", "npm warn");
        assertThatThrownBy(() -> pairs("@shop/lib @shop/app\n", files)).hasMessageContaining("no tracked file");
        assertThatThrownBy(() -> pairs("app x y\n", files)).hasMessageContaining("not a pair");
    }
}
