/** The options of a run, the files and variables that give them, and the user's secrets. */
@NullMarked
package dev.troupe.config.settings;

import org.jspecify.annotations.NullMarked;
