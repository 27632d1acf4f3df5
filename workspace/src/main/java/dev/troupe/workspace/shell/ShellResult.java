package dev.troupe.workspace.shell;

/** @param output standard output and error, interleaved, clipped to its head and tail */
public record ShellResult(int exit, boolean timedOut, String output, long millis) {}
