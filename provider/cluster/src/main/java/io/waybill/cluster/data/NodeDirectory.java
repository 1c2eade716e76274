package io.waybill.cluster.data;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.settings.Settings;
import io.waybill.store.disk.BallastedDisk;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import io.waybill.store.disk.LocalDisk;
import io.waybill.store.h2.H2Store;
import io.waybill.store.h2.Replica;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** The files of a node, under the directory's lock. docs/cluster.md lists them. */
public final class NodeDirectory implements Closeable {
    static final String MARK_FILE = "waybill.mark";

    private static final String UNFINISHED = "waybill-node.tmp";
    private static final String ADVICE =
            " If the other nodes have a leader, empty the directory and start this node again: it will be sent a copy.";
    private static final int LONGEST_TEXT = 400;
    private static final long LEAST_ROOM_BYTES = 1 << 20;

    private final Path path;
    private final Disk disk;
    private volatile Card card;

    /** Locks the directory, which it creates if need be. A node that has no card yet gets one with {@code name}. */
    public NodeDirectory(Path path, String name) throws IOException {
        this.path = path.toAbsolutePath();
        disk = new LocalDisk(path);
        disk.createDirectory();
        lock();
        try {
            card = disk.list().contains(Replica.NODE_FILE)
                    ? read(disk, Replica.NODE_FILE, Card::parse)
                    : new Card(
                            name,
                            UUID.randomUUID(),
                            Replica.isIn(disk) ? Card.Standing.SINGLE : Card.Standing.BLANK,
                            Card.NO_GROUP);
        } catch (IOException | RuntimeException failure) {
            disk.unlock();
            throw failure;
        }
    }

    private NodeDirectory(Path path) throws IOException {
        this.path = path.toAbsolutePath();
        disk = new LocalDisk(path);
        card = read(disk, Replica.NODE_FILE, Card::parse);
    }

    /** Returns a node's directory only to be read, and changes nothing in it. It needs no closing. */
    public static NodeDirectory lockedByCaller(Path path) throws IOException {
        return new NodeDirectory(path);
    }

    private void lock() throws IOException {
        disk.lock();
        disk.announceHolder();
    }

    public Card card() {
        return card;
    }

    /** Returns the folder of Raft's log. */
    public Path log() {
        return path.resolve("waybill-log");
    }

    /** Returns the folder of the copy that is made for other nodes. */
    public Path outgoing() {
        return path.resolve("waybill-outgoing");
    }

    /** Returns the folder in which the leader's copy arrives. */
    public Path incoming() {
        return path.resolve("waybill-incoming");
    }

    Disk disk() {
        return disk;
    }

    /** Makes what the directory holds, if anything, the data of a new group. */
    public synchronized void found(Settings settings) throws IOException {
        if (card.standing() == Card.Standing.SINGLE) {
            // A clean stop leaves everything in H2.
            disk.unlock();
            H2Store.open(disk, settings).close();
            lock();
            new BallastedDisk(disk).hold(0);
        }
        if (!card.hasGroup()) {
            beginAs(Card.Standing.FOUNDING, UUID.randomUUID());
        }
    }

    /** Accepts an invitation to {@code group}, or refuses it if this node has anything to lose. */
    public synchronized void join(UUID group) throws IOException {
        if (card.standing() == Card.Standing.BLANK) {
            beginAs(Card.Standing.JOINING, group);
        } else if (!card.group().equals(group)) {
            throw new IOException("Its data directory is not empty");
        }
    }

    /** What a former self has left, in a directory that was not quite emptied, must not pass for this node's own. */
    private void beginAs(Card.Standing standing, UUID group) throws IOException {
        delete(log());
        disk.delete(MARK_FILE);
        become(standing, group);
    }

    /** Notes that this node has a vote. */
    public synchronized void admitted() throws IOException {
        if (card.standing() != Card.Standing.MEMBER) {
            become(Card.Standing.MEMBER, card.group());
        }
    }

    synchronized void become(Card.Standing standing, UUID group) throws IOException {
        Card next = card.as(standing, group);
        write(disk, Replica.NODE_FILE, next.text());
        card = next;
    }

    /** Returns the place after which the log is needed. */
    public Mark readMark() throws IOException {
        return disk.list().contains(MARK_FILE) ? read(disk, MARK_FILE, Mark::parse) : Mark.NOWHERE;
    }

    synchronized void writeMark(Mark mark) throws IOException {
        write(disk, MARK_FILE, mark.text());
    }

    /**
     * Refuses a disk that is all but full. When Ratis finds no room to record a term or a vote, it leaves an empty
     * file in place of its last record, and the node can never start again.
     *
     * @param reserveBytes 0 switches this off, for a file system that does not report its room
     */
    public void checkRoom(long reserveBytes) {
        long usable = disk.usableBytes();
        if (usable < Math.min(reserveBytes, LEAST_ROOM_BYTES)) {
            throw new Refusal(
                    ErrorCode.STORE_FAILED,
                    "The disk of " + disk.describe("") + " has only " + usable
                            + " bytes free. What was confirmed is safe; free some space and start this node again.");
        }
    }

    /** Returns the error for a directory that cannot serve as this node's. */
    public Refusal damaged(String what) {
        return new Refusal(
                ErrorCode.STORE_DAMAGED,
                "The data directory " + disk.describe("") + " is damaged: " + what + "." + ADVICE);
    }

    public Refusal lacksMark() {
        return damaged(MARK_FILE + " is missing");
    }

    /** Returns the error for an H2 file that ends at the entry {@code sequence}, before the log begins. */
    public Refusal lacksEntries(long sequence, Mark kept) {
        return damaged("its H2 file ends at entry " + sequence + ", and its log begins after " + kept.sequence());
    }

    /** Returns what {@link #damaged} found, without its advice. */
    public static String finding(Refusal damage) {
        return damage.getMessage().replace(ADVICE, "");
    }

    public Refusal explain(Throwable failure) {
        return Replica.explain(disk, failure, true);
    }

    static void write(Disk disk, String name, String text) throws IOException {
        try (DiskFile file = disk.open(UNFINISHED)) {
            file.truncate(0);
            file.write(0, StandardCharsets.UTF_8.encode(text + "\n"));
            file.sync();
        }
        disk.rename(UNFINISHED, name);
        disk.syncDirectory();
    }

    <T> T read(Disk from, String name, Function<List<String>, T> parser) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(LONGEST_TEXT);
        try (DiskFile file = from.open(name)) {
            file.read(0, bytes);
        }
        String text = StandardCharsets.UTF_8
                .decode(bytes.flip())
                .toString()
                .replace("\uFEFF", "")
                .strip();
        try {
            return parser.apply(List.of(text.split(" ", -1)));
        } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
            throw damaged(name + " says " + Text.quote(text));
        }
    }

    /** Deletes a folder and all in it, if it exists. */
    public static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> all = Files.walk(folder)) {
                for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(each);
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        disk.unlock();
    }
}
