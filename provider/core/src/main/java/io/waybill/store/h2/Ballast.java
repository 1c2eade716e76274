package io.waybill.store.h2;

import io.waybill.store.disk.Disk;

/** Decides how much room a directory keeps for itself: enough to save what is pending, and then to be drained. */
final class Ballast {
    private static final long LEAST_BYTES = 2 << 20;
    private static final long MOST_FOR_DRAINING = 48 << 20;

    /** What is pending comes and goes with each checkpoint, and the file should not follow it. */
    private static final long SURPLUS_WHEN_BUSY = 3 * Budget.MOST_PENDING;

    private final Disk disk;
    private final long reserveBytes;

    Ballast(Disk disk, long reserveBytes) {
        this.disk = disk;
        this.reserveBytes = reserveBytes;
    }

    void adjust(long fileBytes, long pendingBytes, boolean idle) {
        long held = disk.heldBytes();
        long wanted =
                reserveBytes == 0 ? 0 : LEAST_BYTES + 2 * pendingBytes + Math.min(fileBytes / 4, MOST_FOR_DRAINING);
        if (held < wanted) {
            long more = Math.min(wanted - held + wanted / 4, (disk.usableBytes() - reserveBytes) / 2);
            if (more >= LEAST_BYTES / 4) {
                disk.hold(held + more);
            }
        } else if (held > 2 * wanted + (idle ? 0 : SURPLUS_WHEN_BUSY)) {
            disk.hold(wanted);
        }
    }

    /** A stopped store keeps what it needs to start on a full disk, if it has anything to drain. */
    void leave(long fileBytes, boolean empty) {
        if (empty && disk.heldBytes() > 0) {
            disk.hold(0);
        } else if (!empty) {
            adjust(fileBytes, 0, true);
        }
    }
}
