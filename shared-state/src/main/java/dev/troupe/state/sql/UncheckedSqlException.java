package dev.troupe.state.sql;

import java.sql.SQLException;

/** Carries a failure of the database through a callback. */
final class UncheckedSqlException extends RuntimeException {
    private final SQLException checked;

    UncheckedSqlException(SQLException checked) {
        super(checked);
        this.checked = checked;
    }

    SQLException checked() {
        return checked;
    }
}
