package shop;

import shop.log.OldLog;

final class Discount {
    static int apply(int cents) {
        if (cents < 1500) {
            return cents;
        }
        OldLog.write(0, "10% off");
        return cents - cents / 10;
    }
}
