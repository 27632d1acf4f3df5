package dev.troupe.state.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a query.
 *
 * @param rows each value is a Long, a Double, a String or null
 * @param more whether rows were left out, at the bound on their number or their size
 */
public record QueryResult(List<String> columns, List<List<@Nullable Object>> rows, boolean more) {}
