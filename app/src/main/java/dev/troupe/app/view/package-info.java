/** What people and scripts read: runs, events and transcripts, as text and as JSON. */
@NullMarked
package dev.troupe.app.view;

import org.jspecify.annotations.NullMarked;
