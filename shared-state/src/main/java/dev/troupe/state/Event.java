package dev.troupe.state;

/** A fact in a journal. */
public sealed interface Event permits RunEvent, AgentEvent, MemoryEvent {}
