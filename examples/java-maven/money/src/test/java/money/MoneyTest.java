package money;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class MoneyTest {
    @Test
    public void adds() {
        assertEquals(new Money(350), new Money(100).plus(new Money(250)));
    }

    @Test
    public void roundsHalfACentUp() {
        assertEquals("10% of 1.05", 11, new Money(105).percent(10).cents());
    }
}
