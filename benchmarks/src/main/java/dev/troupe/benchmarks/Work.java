package dev.troupe.benchmarks;

import java.util.Map;
import java.util.TreeMap;

/** Scripted work: the agents {@code t0}, {@code t1}, ... run at once. Each reads a file a step, and then reports. */
record Work(int agents, int reads, int replyMillis) {
    static final int CONTEXT_TOKENS = 16_000;
    /** What each file starts with, before its number. */
    static final String MARK = "This is file ";

    private static final int FILES = 10;

    static Map<String, String> files() {
        Map<String, String> files = new TreeMap<>();
        for (int step = 0; step < FILES; step++) {
            files.put(pathAt(step), textAt(step) + "\n");
        }
        return files;
    }

    static String pathAt(int step) {
        return "f" + step % FILES + ".txt";
    }

    static String textAt(int step) {
        return MARK + step % FILES + ":" + " some words".repeat(30);
    }
}
