package shop.log;

/** Writes to the shop's log. Level 0 is information, and level 1 a warning. */
public final class OldLog {
    private OldLog() {}

    public static void write(int level, String message) {
        Sink.add((level == 0 ? "INFO " : "WARN ") + message);
    }
}
