package shop;

import shop.log.OldLog;

final class Checkout {
    static int pay(Cart cart, Stock stock) {
        if (cart.items.isEmpty()) {
            OldLog.write(1, "the cart is empty");
            return 0;
        }
        int cents = cart.items.entrySet().stream()
                .mapToInt(line -> stock.take(line.getKey(), line.getValue()) * Prices.of(line.getKey()))
                .sum();
        int total = Discount.apply(cents);
        Payment.charge(total);
        return total;
    }
}
