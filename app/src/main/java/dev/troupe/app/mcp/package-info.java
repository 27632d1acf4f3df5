/** Troupe as an MCP server. */
@NullMarked
package dev.troupe.app.mcp;

import org.jspecify.annotations.NullMarked;
