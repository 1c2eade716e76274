package io.waybill.store.disk;

import io.waybill.error.Text;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** A directory of the operating system. */
public final class LocalDisk implements Disk {
    private static final boolean WINDOWS = File.separatorChar == '\\';

    private final Path directory;
    private final Queue<ByteBuffer> spareBuffers = new ConcurrentLinkedQueue<>();
    private @Nullable DirectoryLock lock;

    public LocalDisk(Path directory) {
        this.directory = directory.toAbsolutePath();
    }

    @Override
    public void createDirectory() throws IOException {
        create(directory);
    }

    private static void create(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent == null || Files.isDirectory(path)) {
            return;
        }
        create(parent);
        try {
            Files.createDirectory(path);
        } catch (FileAlreadyExistsException taken) {
            if (!Files.isDirectory(path)) {
                throw new IOException(path + " is a file, not a directory", taken);
            }
        }
        sync(parent);
    }

    @Override
    public void lock() throws IOException {
        lock = DirectoryLock.take(directory, describe(""));
    }

    @Override
    public void announceHolder() throws IOException {
        Objects.requireNonNull(lock).announceHolder();
    }

    @Override
    public void unlock() throws IOException {
        DirectoryLock held = lock;
        lock = null;
        if (held != null) {
            held.release();
        }
    }

    @Override
    public List<String> list() throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                names.add(entry.getFileName().toString());
            }
        }
        return names;
    }

    @Override
    public DiskFile open(String name) throws IOException {
        return new LocalFile(directory.resolve(name));
    }

    @Override
    public DiskFile openLog(String name) throws IOException {
        DiskFile file = open(name);
        try {
            // On Windows the direct channel would not write on the calling thread.
            return WINDOWS ? file : new DirectFile(directory.resolve(name), file, spareBuffers);
        } catch (IOException | UnsupportedOperationException | LinkageError lacksDirectWrites) {
            return file;
        }
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(directory.resolve(from), directory.resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(directory.resolve(name));
    }

    @Override
    public void syncDirectory() throws IOException {
        sync(directory);
    }

    private static void sync(Path directory) throws IOException {
        // Windows cannot open a directory, and NTFS journals its entries by itself.
        if (!WINDOWS) {
            try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    @Override
    public long usableBytes() {
        return directory.toFile().getUsableSpace();
    }

    @Override
    public long usedBytes() {
        // A node of a group has folders too.
        File[] own = directory
                .toFile()
                .listFiles(file -> file.isFile() || file.getName().startsWith("waybill-"));
        return bytesIn(own);
    }

    private static long bytesIn(File @Nullable [] files) {
        return files == null
                ? 0
                : Arrays.stream(files)
                        .mapToLong(file -> file.isDirectory() ? bytesIn(file.listFiles()) : file.length())
                        .sum();
    }

    @Override
    public String describe(String name) {
        return Text.printable(directory.resolve(name).toString());
    }
}
