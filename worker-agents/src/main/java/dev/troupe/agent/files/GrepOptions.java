package dev.troupe.agent.files;

/** @param context how many lines to show before and after each match */
public record GrepOptions(int context, boolean ignoreCase, boolean filesOnly) {
    public static final GrepOptions PLAIN = new GrepOptions(0, false, false);
    private static final int MAX_CONTEXT = 50;

    public GrepOptions {
        context = filesOnly ? 0 : Math.min(context, MAX_CONTEXT);
    }
}
