package billing;

import java.util.ArrayList;
import java.util.List;
import money.Money;

public final class Invoice {
    private final List<Money> lines = new ArrayList<>();

    public void add(Money line) {
        lines.add(line);
    }

    public Money total(int taxRate) {
        Money net = lines.stream().reduce(new Money(0), Money::plus);
        return net.plus(net.percent(taxRate));
    }
}
