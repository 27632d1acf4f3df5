/** The values that events carry: plans, assignments, replies, usage and statuses. They are part of the stored format. */
@NullMarked
package dev.troupe.state.model;

import org.jspecify.annotations.NullMarked;
