package shop;

import java.util.List;

public record Cart(List<Integer> cents) {
    public int size() {
        return cents.stream().mapToInt(Integer::intValue).sum();
    }
}
