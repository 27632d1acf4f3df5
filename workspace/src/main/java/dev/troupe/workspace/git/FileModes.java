package dev.troupe.workspace.git;

import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Translates the executable bit, which is all that git records of a mode, into file permissions. */
public final class FileModes {
    private FileModes() {}

    /** Gives execute permission to everyone who may read the file, or takes it from everyone. */
    public static Set<PosixFilePermission> withExecute(Set<PosixFilePermission> rights, boolean executable) {
        String plain = PosixFilePermissions.toString(rights).replace('x', '-');
        return PosixFilePermissions.fromString(executable ? plain.replaceAll("r(.)-", "r$1x") : plain);
    }
}
