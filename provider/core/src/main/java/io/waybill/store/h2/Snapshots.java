package io.waybill.store.h2;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The snapshots that are being read. While there is one, the H2 file reuses no space. */
final class Snapshots {
    /** How much the file may grow for their sake on a disk that is below its reserve. */
    private static final long GROWTH_WHEN_FULL = 1 << 20;

    private final H2File file;
    private final Set<Taken> open = new HashSet<>();
    private long sizeWithRoom;

    final class Taken {
        private final Runnable unpin = file.pin();
        private @Nullable BackupWriter writer;

        private Taken(FrozenContents contents) {
            writer = new BackupWriter(contents::next);
        }

        Optional<byte[]> read() {
            if (writer == null) {
                return Optional.empty();
            }
            byte[] part = writer.nextPart();
            if (part.length == 0) {
                close();
            }
            return Optional.of(part);
        }

        void close() {
            writer = null;
            if (open.remove(this)) {
                unpin.run();
            }
        }
    }

    Snapshots(H2File file) {
        this.file = file;
    }

    Taken take(FrozenContents contents) {
        Taken taken = new Taken(contents);
        open.add(taken);
        return taken;
    }

    /** A full store must still drain, which it can do only by reusing space. */
    void dropIfHarmful(boolean full) {
        if (!full || open.isEmpty()) {
            sizeWithRoom = file.size();
        } else if (file.size() > sizeWithRoom + GROWTH_WHEN_FULL) {
            List.copyOf(open).forEach(Taken::close);
        }
    }
}
