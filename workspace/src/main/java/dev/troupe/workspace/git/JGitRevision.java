package dev.troupe.workspace.git;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jgit.internal.JGitText;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads a commit with JGit. It fails on what JGit cannot read, such as SHA-256 ids or a partial clone's missing
 * blobs. JGit never writes here: in a sparse or reftable repository its writes do damage.
 */
public final class JGitRevision implements Revision, AutoCloseable {
    static {
        SystemReader.setInstance(new SystemReader.Delegate(SystemReader.getInstance()) {
            @Override
            public FileBasedConfig openUserConfig(Config parent, FS fs) {
                return new NoFile(fs);
            }

            @Override
            public FileBasedConfig openSystemConfig(Config parent, FS fs) {
                return new NoFile(fs);
            }

            @Override
            public FileBasedConfig openJGitConfig(Config parent, FS fs) {
                return new NoFile(fs);
            }
        });
    }

    /** Without a stated timestamp resolution, JGit measures it for seconds, with files in the user's repository. */
    private static final class NoFile extends FileBasedConfig {
        NoFile(FS fs) {
            super(null, null, fs);
        }

        @Override
        public void load() {}

        @Override
        public void save() {}

        @Override
        public boolean isOutdated() {
            return false;
        }

        @Override
        public @Nullable String getString(String section, @Nullable String subsection, String name) {
            return section.equals("filesystem") ? "2 seconds" : null;
        }
    }

    private final org.eclipse.jgit.lib.Repository objects;
    private final ObjectId commit;

    public JGitRevision(Repository repository, String commit) throws IOException {
        this.commit = ObjectId.fromString(commit);
        this.objects = new FileRepositoryBuilder()
                .setGitDir(repository.gitDirectory().toFile())
                .setBare()
                .build();
    }

    /** Sets JGit up, so that another thread can do that ahead of time. */
    public static void preload() {
        FS.detect();
        JGitText.get();
    }

    @Override
    public List<Item> items() {
        try (RevWalk commits = new RevWalk(objects);
                TreeWalk files = new TreeWalk(objects)) {
            files.addTree(commits.parseCommit(commit).getTree());
            files.setRecursive(true);
            List<Item> items = new ArrayList<>();
            while (files.next()) {
                items.add(new Item(
                        files.getPathString(),
                        Integer.toOctalString(files.getRawMode(0)),
                        files.getObjectId(0).name()));
            }
            return items;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public byte[] content(Item item, int max) {
        try (InputStream in = objects.open(ObjectId.fromString(item.id())).openStream()) {
            return in.readNBytes(max);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public List<String> subjects(int max) {
        try (RevWalk commits = new RevWalk(objects)) {
            List<String> subjects = new ArrayList<>();
            RevCommit next = commits.parseCommit(commit);
            subjects.add(next.getShortMessage());
            while (subjects.size() < max && next.getParentCount() > 0) {
                next = commits.parseCommit(next.getParent(0));
                subjects.add(next.getShortMessage());
            }
            return subjects;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        objects.close();
    }
}
