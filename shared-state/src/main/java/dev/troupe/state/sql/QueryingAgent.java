package dev.troupe.state.sql;

/** The agent that a query is run for. */
record QueryingAgent(String run, String agent) {}
