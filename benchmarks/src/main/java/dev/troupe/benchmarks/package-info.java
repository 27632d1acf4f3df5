/** Measurements of the real launcher on scratch repositories, against a scripted model. */
@NullMarked
package dev.troupe.benchmarks;

import org.jspecify.annotations.NullMarked;
