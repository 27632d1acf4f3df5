package dev.troupe.state.memory;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.util.LibraryLoaderUtil;

/** Loads SQLite and opens connections. */
public final class Sqlite {
    private static boolean loaded;

    private Sqlite() {}

    /** @param name a {@code file:} URI, or {@code :memory:} */
    public static SQLiteConnection connect(String name, SQLiteConfig config) throws SQLException {
        load();
        config.setOpenMode(SQLiteOpenMode.OPEN_URI);
        config.setGetGeneratedKeys(false);
        return (SQLiteConnection) config.createConnection("jdbc:sqlite:" + name);
    }

    /**
     * The driver's own loader unpacks its library at each start and leaves it behind after a kill. With the property
     * {@code troupe.native}, which the launcher sets, the library is unpacked once into that folder.
     */
    private static synchronized void load() {
        String folder = System.getProperty("troupe.native");
        if (!loaded && folder != null) {
            String name = SQLiteJDBCLoader.getVersion() + "-" + System.getProperty("os.arch") + "-"
                    + LibraryLoaderUtil.getNativeLibName();
            if (unpack(Path.of(folder), name)) {
                System.setProperty("org.sqlite.lib.path", folder);
                System.setProperty("org.sqlite.lib.name", name);
            }
        }
        loaded = true;
    }

    private static boolean unpack(Path folder, String name) {
        if (Files.isRegularFile(folder.resolve(name))) {
            return true;
        }
        String resource = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + LibraryLoaderUtil.getNativeLibName();
        try (InputStream in = SQLiteJDBCLoader.class.getResourceAsStream(resource)) {
            if (in == null) {
                return false;
            }
            Path draft = Files.createDirectories(folder)
                    .resolve("draft-sqlite-" + ProcessHandle.current().pid());
            Files.copy(in, draft, StandardCopyOption.REPLACE_EXISTING);
            Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
