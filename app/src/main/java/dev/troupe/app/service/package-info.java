/** Starts, resumes, steers and queries runs for the command line, HTTP and MCP alike. */
@NullMarked
package dev.troupe.app.service;

import org.jspecify.annotations.NullMarked;
