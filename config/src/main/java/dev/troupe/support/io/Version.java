package dev.troupe.support.io;

/** Troupe's version, which the build writes in. */
public final class Version {
    private Version() {}

    public static String number() {
        return Resources.text(Version.class, "version.txt").strip();
    }
}
