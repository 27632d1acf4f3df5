/** A run and its events as text and as JSON, for every interface. */
@NullMarked
package dev.troupe.app.view;

import org.jspecify.annotations.NullMarked;
