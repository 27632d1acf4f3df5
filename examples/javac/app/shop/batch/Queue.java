package shop.batch;

import java.util.List;
import shop.Cart;

public record Queue(List<Cart> carts) {
    public boolean isFull() {
        return carts.size() >= 100;
    }
}
