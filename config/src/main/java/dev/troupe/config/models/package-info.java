/** The providers, their addresses and keys, and the catalogue of models with their sizes and prices. */
@NullMarked
package dev.troupe.config.models;

import org.jspecify.annotations.NullMarked;
