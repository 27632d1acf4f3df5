package shop;

import java.util.Map;
import java.util.TreeMap;
import shop.log.OldLog;

final class Cart {
    final Map<String, Integer> items = new TreeMap<>();

    void add(String item, int count) {
        items.merge(item, count, Integer::sum);
        OldLog.write(0, "added " + count + " " + item);
    }
}
