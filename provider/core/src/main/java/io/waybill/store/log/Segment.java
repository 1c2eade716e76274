package io.waybill.store.log;

import io.waybill.error.Refusal;
import io.waybill.store.disk.Damage;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * The header of one log file.
 *
 * @param salt enters the checksum of every frame, so that what an earlier use left in the file is not taken for one
 * @param size the bytes that were allocated; the file may have grown since
 */
record Segment(long storeId, long number, long salt, long size) {
    /** The header has a block to itself, which no later write can tear. */
    static final int FIRST_FRAME = 4096;

    private static final long MAGIC = 0x5741_5942_4C4F_4731L; // WAYBLOG1
    private static final int CHECKED_BYTES = 40;
    private static final String PREFIX = "waybill-";
    private static final String SUFFIX = ".wal";
    private static final int DIGITS = 12;

    static String name(long number) {
        String digits = Long.toString(number);
        return PREFIX + "0".repeat(DIGITS - digits.length()) + digits + SUFFIX;
    }

    /** Returns the numbers of the segments among {@code names}, in order. */
    static List<Long> numbers(List<String> names) {
        List<Long> numbers = new ArrayList<>();
        for (String name : names) {
            if (isSegment(name)) {
                numbers.add(Long.parseLong(name, PREFIX.length(), PREFIX.length() + DIGITS, 10));
            }
        }
        Collections.sort(numbers);
        return numbers;
    }

    private static boolean isSegment(String name) {
        boolean matches = name.length() == PREFIX.length() + DIGITS + SUFFIX.length()
                && name.startsWith(PREFIX)
                && name.endsWith(SUFFIX);
        for (int i = PREFIX.length(); matches && i < PREFIX.length() + DIGITS; i++) {
            matches = name.charAt(i) >= '0' && name.charAt(i) <= '9';
        }
        return matches;
    }

    String name() {
        return name(number);
    }

    void write(DiskFile file) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(CHECKED_BYTES + Integer.BYTES);
        header.putLong(MAGIC).putLong(storeId).putLong(number).putLong(salt).putLong(size);
        file.write(0, header.putInt(checksum(header.array(), 0, CHECKED_BYTES)).flip());
    }

    static Segment read(Disk disk, long number, DiskFile file, Consumer<Refusal> onDamage) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(CHECKED_BYTES + Integer.BYTES);
        file.read(0, header);
        boolean marked = header.clear().getLong() == MAGIC;
        Segment segment = new Segment(header.getLong(), header.getLong(), header.getLong(), header.getLong());
        if (!marked || header.getInt() != checksum(header.array(), 0, CHECKED_BYTES) || segment.number != number) {
            onDamage.accept(Damage.of(disk, name(number), "has a bad header at position 0"));
            // Each frame's checksum will show whether the salt is right.
            return new Segment(0, number, segment.salt, 0);
        }
        if (file.size() < segment.size) {
            onDamage.accept(
                    Damage.of(disk, name(number), "is cut short at position " + file.size() + " of " + segment.size));
        }
        return segment;
    }

    static int checksum(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }
}
