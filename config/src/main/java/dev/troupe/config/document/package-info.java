/** Reads YAML and JSON into nodes that know where they were written, so that an error can name its line. */
@NullMarked
package dev.troupe.config.document;

import org.jspecify.annotations.NullMarked;
