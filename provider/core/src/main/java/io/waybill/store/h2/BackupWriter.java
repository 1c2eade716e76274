package io.waybill.store.h2;

import io.waybill.codec.Encoder;
import io.waybill.store.Effect;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Turns effects into the bytes of a backup, a part at a time. docs/storage.md has the layout. */
final class BackupWriter {
    static final String TITLE = "Waybill backup format ";
    private static final int BLOCK_BYTES = 512 << 10;
    private static final int PART_BYTES = 1 << 20;

    private final Supplier<@Nullable Effect> effects;
    private final CRC32C soFar = new CRC32C();
    private final Encoder block = new Encoder(4096);
    private int handedOut;
    private boolean ended;

    /** {@code effects} gives null at its end, and from then on. */
    BackupWriter(Supplier<@Nullable Effect> effects) {
        this.effects = effects;
        byte[] title = (TITLE + FormatFile.VERSION + "\n").getBytes(StandardCharsets.US_ASCII);
        block.putRaw(title, 0, title.length);
    }

    /** Returns the next bytes, or none at the end. */
    byte[] nextPart() {
        if (handedOut == block.size() && !ended) {
            fillBlock();
        }
        int from = handedOut;
        handedOut = Math.min(block.size(), from + PART_BYTES);
        return Arrays.copyOfRange(block.array(), from, handedOut);
    }

    private void fillBlock() {
        handedOut = 0;
        block.clear();
        int start = block.putLong(0).size();
        for (Effect effect; block.size() < BLOCK_BYTES && (effect = effects.get()) != null; ) {
            Formats.writeEffect(effect, block);
        }
        int length = block.size() - start;
        block.setInt(0, length);
        block.setInt(Integer.BYTES, ~length);
        soFar.update(block.array(), 0, block.size());
        block.putInt((int) soFar.getValue());
        ended = length == 0;
    }
}
