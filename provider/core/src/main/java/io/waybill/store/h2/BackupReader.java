package io.waybill.store.h2;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.store.Effect;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/** Reads a backup, and passes on nothing that it has not checked. */
final class BackupReader {
    private static final int LONGEST_TITLE = 40;

    private final InputStream in;
    private final CRC32C soFar = new CRC32C();
    private long position;

    /** Refuses at once what is not a backup. */
    BackupReader(InputStream in) throws IOException {
        this.in = in;
        StringBuilder title = new StringBuilder();
        for (int next; position++ < LONGEST_TITLE && (next = in.read()) >= 0 && next != '\n'; ) {
            title.append((char) next);
        }
        checkTitle(title.toString());
    }

    private static void checkTitle(String title) {
        String current = BackupWriter.TITLE + FormatFile.VERSION;
        if (title.equals(current)) {
            return;
        } else if (title.matches(BackupWriter.TITLE + "[1-9][0-9]*")) {
            throw new Refusal(
                    ErrorCode.STORE_TOO_NEW,
                    "The backup says " + Text.quote(title)
                            + ", so a newer Waybill wrote it. Restore it with that version.");
        }
        throw damaged(
                title.contains(current)
                        ? "has been converted like a text file, and only an exact copy will do"
                        : "does not begin with the line " + Text.quote(current));
    }

    /** Reads to the end. The effects are a whole store only if this returns. */
    void forEach(Consumer<Effect> each) throws IOException {
        for (ByteBuffer block = nextBlock(); block.hasRemaining(); block = nextBlock()) {
            Formats.readEffects(block, each);
        }
        if (in.read() >= 0) {
            throw damaged("goes on after its end, at position " + position);
        }
    }

    private ByteBuffer nextBlock() throws IOException {
        long start = position;
        ByteBuffer head = take(2 * Integer.BYTES);
        int length = head.getInt(0);
        if (length >= 0 && length == ~head.getInt(Integer.BYTES)) {
            ByteBuffer content = take(length);
            soFar.update(head);
            soFar.update(content.duplicate());
            if (take(Integer.BYTES).getInt() == (int) soFar.getValue()) {
                return content;
            }
        }
        throw damaged("has a bad block at position " + start);
    }

    private ByteBuffer take(int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        position += bytes.length;
        if (bytes.length < count) {
            throw damaged("is cut short at position " + position);
        }
        return ByteBuffer.wrap(bytes);
    }

    private static Refusal damaged(String what) {
        return new Refusal(ErrorCode.STORE_DAMAGED, "The backup " + what + ". Nothing was restored.");
    }
}
