package io.waybill.store.disk;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** The operating system's lock on a data directory. It ends with the process, so a crash leaves nothing to clear. */
final class DirectoryLock {
    private static final String FILE = "waybill.lock";
    private static final int LONGEST_HOLDER = 300;

    /** Windows forbids reading a locked range, so the lock lies beyond the holder's name. */
    private static final long LOCKED_BYTE = 1 << 20;

    private final String claim;
    private final FileChannel channel;

    private DirectoryLock(String claim, FileChannel channel) {
        this.claim = claim;
        this.channel = channel;
    }

    static DirectoryLock take(Path directory, String shownAs) throws IOException {
        // Closing any descriptor of a file drops the process's POSIX lock on it, so a second opener in this JVM must
        // not get that far. The system properties are the one table that all class loaders share.
        String claim = "io.waybill.locked." + directory.toRealPath();
        if (System.getProperties().putIfAbsent(claim, "true") != null) {
            throw locked(shownAs, "another queue manager in this JVM (" + thisProcess() + ")");
        }
        FileChannel channel = null;
        try {
            channel = FileChannel.open(
                    directory.resolve(FILE),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE);
            if (channel.tryLock(LOCKED_BYTE, 1, false) == null) {
                throw locked(shownAs, holder(channel));
            }
            return new DirectoryLock(claim, channel);
        } catch (IOException | RuntimeException failure) {
            release(claim, channel);
            throw failure;
        }
    }

    void announceHolder() throws IOException {
        channel.truncate(0).write(ByteBuffer.wrap((thisProcess() + "\n").getBytes(StandardCharsets.UTF_8)), 0);
    }

    void release() throws IOException {
        release(claim, channel);
    }

    private static void release(String claim, @Nullable FileChannel channel) throws IOException {
        try (channel) {
            // Closing releases the lock.
        } finally {
            System.getProperties().remove(claim);
        }
    }

    private static String thisProcess() {
        // Asking the resolver for the host's name can take seconds.
        String host = System.getenv("HOSTNAME");
        return "process " + ProcessHandle.current().pid() + " of user " + System.getProperty("user.name")
                + (host == null ? "" : " on " + host);
    }

    private static String holder(FileChannel channel) throws IOException {
        ByteBuffer text = ByteBuffer.allocate(LONGEST_HOLDER);
        channel.read(text, 0);
        String holder = new String(text.array(), 0, text.position(), StandardCharsets.UTF_8).strip();
        return holder.isEmpty() ? "a process that is still starting" : holder;
    }

    private static Refusal locked(String directory, String holder) {
        return new Refusal(
                ErrorCode.STORE_LOCKED,
                "The data directory " + directory + " is locked by " + Text.printable(holder)
                        + ". Stop that one, choose another directory, or run a server that both connect to.");
    }
}
