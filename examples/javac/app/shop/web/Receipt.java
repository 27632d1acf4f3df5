package shop.web;

import shop.Cart;
import shop.Shipping;

public final class Receipt {
    public static String of(Cart cart) {
        return cart.cents().size() + " items for " + (cart.size() + Shipping.cents(cart));
    }
}
