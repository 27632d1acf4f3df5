package dev.troupe.state.event;

/** A fact in a journal. */
public sealed interface Event permits RunEvent, AgentEvent, MemoryEvent {}
