/** The tools of MCP servers, for agents. No class here is loaded unless a server is needed. */
@NullMarked
package dev.troupe.agent.mcp;

import org.jspecify.annotations.NullMarked;
