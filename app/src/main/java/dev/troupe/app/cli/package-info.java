/** The subcommands of the command line. */
@NullMarked
package dev.troupe.app.cli;

import org.jspecify.annotations.NullMarked;
