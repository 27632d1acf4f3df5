package dev.troupe.state.journal;

import dev.troupe.support.io.Resources;
import java.nio.file.Path;
import java.util.List;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.util.Environment;

/** Loads RocksDB, and holds the options that every journal is opened with. */
final class RocksDbSetup {
    private static boolean loaded;

    private RocksDbSetup() {}

    static Options options() {
        load();
        return new Options()
                .setAllowFAllocate(false)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                // Large blocks suit journals, which are mostly read from start to end and whose events repeat much
                // text.
                .setTableFormatConfig(new BlockBasedTableConfig().setBlockSize(32L << 10))
                .setWriteBufferSize(16L << 20)
                .setMaxOpenFiles(-1)
                .setMaxFileOpeningThreads(1)
                .setInfoLogLevel(InfoLogLevel.ERROR_LEVEL)
                .setKeepLogFileNum(1)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0)
                // Recovery stops at the first bad record. HighWaterMark tells a torn last record from damage further
                // back.
                .setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery);
    }

    /**
     * RocksDB's own loader unpacks 17 MB at each start and leaves them behind after a kill. With the property
     * {@code troupe.native}, which the launcher sets, the library is unpacked once into that folder.
     */
    static synchronized void load() {
        if (loaded) {
            return;
        }
        String folder = System.getProperty("troupe.native");
        if (folder != null && unpack(Path.of(folder))) {
            RocksDB.loadLibrary(List.of(Path.of(folder).toAbsolutePath().toString()));
        } else {
            RocksDB.loadLibrary();
        }
        loaded = true;
    }

    private static boolean unpack(Path folder) {
        return Resources.unpack(
                RocksDB.class,
                "/" + Environment.getJniLibraryFileName("rocksdb"),
                folder.resolve(Environment.getJniLibraryFileName("rocksdbjni")));
    }
}
