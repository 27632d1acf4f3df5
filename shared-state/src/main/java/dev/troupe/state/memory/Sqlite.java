package dev.troupe.state.memory;

import dev.troupe.support.io.Resources;
import java.nio.file.Path;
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
            String resource = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + LibraryLoaderUtil.getNativeLibName();
            if (Resources.unpack(SQLiteJDBCLoader.class, resource, Path.of(folder, name))) {
                System.setProperty("org.sqlite.lib.path", folder);
                System.setProperty("org.sqlite.lib.name", name);
            }
        }
        loaded = true;
    }
}
