package shop;

import java.util.HashMap;
import java.util.Map;
import shop.log.OldLog;

final class Stock {
    private final Map<String, Integer> left = new HashMap<>(Map.of("tea", 5, "mug", 1));

    /** Takes as many as there are. */
    int take(String item, int wanted) {
        int taken = Math.min(wanted, left.getOrDefault(item, 0));
        left.merge(item, -taken, Integer::sum);
        if (taken < wanted) {
            OldLog.write(1, "only " + taken + " " + item + " left");
        }
        return taken;
    }
}
