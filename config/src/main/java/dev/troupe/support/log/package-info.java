/** The SLF4J binding, which writes redacted log files of bounded size. */
@NullMarked
package dev.troupe.support.log;

import org.jspecify.annotations.NullMarked;
