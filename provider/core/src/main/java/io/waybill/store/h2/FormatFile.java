package io.waybill.store.h2;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.store.disk.Damage;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The file that says, in words, which version of the format a directory has. */
final class FormatFile {
    static final String NAME = "waybill.format";
    static final int VERSION = 1;

    private static final String UNFINISHED = "waybill-format.tmp";
    private static final String PREFIX = "Waybill store format ";
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final int LONGEST = 200;

    private FormatFile() {}

    static void write(Disk disk) throws IOException {
        try (DiskFile file = disk.open(UNFINISHED)) {
            file.write(0, ByteBuffer.wrap((PREFIX + VERSION + "\n").getBytes(StandardCharsets.UTF_8)));
            file.sync();
        }
        disk.rename(UNFINISHED, NAME);
        disk.syncDirectory();
    }

    static void check(Disk disk) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(LONGEST);
        try (DiskFile file = disk.open(NAME)) {
            file.read(0, bytes);
        }
        String text = new String(bytes.array(), 0, bytes.position(), StandardCharsets.UTF_8);
        int end = text.indexOf('\n');
        String line = (end < 0 ? text : text.substring(0, end))
                .replace(BYTE_ORDER_MARK, "")
                .strip();
        int version;
        try {
            version = line.startsWith(PREFIX) ? Integer.parseInt(line.substring(PREFIX.length())) : 0;
        } catch (NumberFormatException notANumber) {
            version = 0;
        }
        if (version < 1) {
            throw Damage.of(disk, NAME, "says " + Text.quote(line) + " and not " + Text.quote(PREFIX + VERSION));
        }
        checkVersion(disk, version);
    }

    static void checkVersion(Disk disk, int version) {
        if (version > VERSION) {
            throw new Refusal(
                    ErrorCode.STORE_TOO_NEW,
                    "The data directory " + disk.describe("") + " has format " + version + ", which a newer Waybill"
                            + " wrote; this one reads format " + VERSION + ". Open it with the newer version.");
        }
    }
}
