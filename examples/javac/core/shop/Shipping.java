package shop;

public final class Shipping {
    public static int cents(Cart cart) {
        int parcels = cart.cents().size();
        return cart.size() >= 5000 ? 0 : 300 * parcels;
    }
}
