package dev.troupe.workspace.git;

import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Git's one bit of a mode, as a file's permissions. */
public final class FileModes {
    private FileModes() {}

    /** Lets all who may read the file run it, or nobody. */
    public static Set<PosixFilePermission> withExecute(Set<PosixFilePermission> rights, boolean executable) {
        String plain = PosixFilePermissions.toString(rights).replace('x', '-');
        return PosixFilePermissions.fromString(executable ? plain.replaceAll("r(.)-", "r$1x") : plain);
    }
}
