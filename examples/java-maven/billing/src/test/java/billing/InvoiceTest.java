package billing;

import static org.junit.Assert.assertEquals;

import money.Money;
import org.junit.Before;
import org.junit.Test;

public class InvoiceTest {
    private Invoice invoice;

    @Before
    public void open() {
        invoice = new Invoice();
    }

    @Test
    public void startsAtZero() {
        assertEquals(new Money(0), invoice.total(20));
    }

    @Test
    public void addsTax() {
        invoice.add(new Money(1000));
        assertEquals("10.00 with 20% tax", new Money(1200), invoice.total(20));
    }
}
