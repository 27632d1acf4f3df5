package dev.troupe.state.sql;

/** The agent that a query is run for. */
record Asker(String run, String agent) {}
