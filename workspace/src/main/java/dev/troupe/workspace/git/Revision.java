package dev.troupe.workspace.git;

import java.util.List;

/** The files of one commit. */
public interface Revision {
    /** The mode of a submodule. */
    String GITLINK = "160000";

    /** @param mode as git writes it, such as 100644 */
    record Item(String path, String mode, String id) {
        public boolean isFile() {
            return mode.startsWith("100");
        }

        public boolean isLink() {
            return mode.equals("120000");
        }

        public boolean isSubmodule() {
            return mode.equals(GITLINK);
        }
    }

    /** Every file, link and submodule, in git's order. */
    List<Item> items();

    /** At most {@code max} bytes from the start of a file. */
    byte[] content(Item item, int max);

    /** The subjects of this commit and those before it, newest first. */
    List<String> subjects(int max);
}
