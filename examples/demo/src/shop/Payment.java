package shop;

import shop.log.OldLog;

final class Payment {
    static void charge(int cents) {
        OldLog.write(0, "charged " + cents);
    }
}
