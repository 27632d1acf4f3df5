package shop;

import java.util.Map;
import shop.log.OldLog;

final class Prices {
    private static final Map<String, Integer> CENTS = Map.of("tea", 450, "mug", 900);

    static int of(String item) {
        if (!CENTS.containsKey(item)) {
            OldLog.write(1, "no price for " + item);
        }
        return CENTS.getOrDefault(item, 0);
    }
}
