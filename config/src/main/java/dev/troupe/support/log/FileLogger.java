package dev.troupe.support.log;

import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/**
 * Passes one class's records to {@link Logs}. A library's information counts as debugging detail, and the library's
 * own debugging detail is dropped, because it can hold whole messages and files.
 */
final class FileLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    private final boolean library;

    FileLogger(String name) {
        this.name = name;
        this.library = !name.startsWith("dev.troupe.");
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return !library && Logs.isEnabled(LogLevel.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return Logs.isEnabled(levelOf(Level.INFO));
    }

    @Override
    public boolean isWarnEnabled() {
        return Logs.isEnabled(LogLevel.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }

    private LogLevel levelOf(Level level) {
        return library && level == Level.INFO ? LogLevel.DEBUG : LogLevel.valueOf(level.name());
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable failure) {
        String source = library ? name : name.substring(name.lastIndexOf('.') + 1);
        String message = MessageFormatter.basicArrayFormat(pattern, arguments);
        Logs.write(LogRecord.of(levelOf(level), level.name(), source, message, failure));
    }
}
