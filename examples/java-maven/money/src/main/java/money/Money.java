package money;

public record Money(long cents) {
    public Money plus(Money other) {
        return new Money(cents + other.cents);
    }

    /** Rounds half a cent up. */
    public Money percent(int rate) {
        return new Money(Math.floorDiv(cents * rate + 50, 100));
    }
}
