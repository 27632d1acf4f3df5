/** The HTTP API and the page of {@code troupe serve}. No other package touches Javalin, which is slow to load. */
@NullMarked
package dev.troupe.app.web;

import org.jspecify.annotations.NullMarked;
