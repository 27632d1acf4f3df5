package shop;

import java.util.List;
import shop.log.Sink;

public final class CheckoutTest {
    public static void main(String[] arguments) {
        Cart cart = new Cart();
        cart.add("tea", 2);
        cart.add("mug", 2);
        expect(1620, Checkout.pay(cart, new Stock()));
        expect(
                List.of("INFO added 2 tea", "INFO added 2 mug", "WARN only 1 mug left", "INFO 10% off", "INFO charged 1620"),
                Sink.lines());
        System.out.println("The checkout test passed.");
    }

    private static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("expected " + expected + ", got " + actual);
        }
    }
}
