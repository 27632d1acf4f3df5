/** The file tools: read, grep, glob, edit and write, confined to one folder. */
@NullMarked
package dev.troupe.agent.files;

import org.jspecify.annotations.NullMarked;
