package io.waybill.cluster.raft;

import io.waybill.error.Text;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.time.Duration;

/** What a leader has heard from one other node. */
public final class Contact {
    private static final System.Logger LOG = System.getLogger(Contact.class.getName());

    private final String name;
    private volatile long heardAtNs = System.nanoTime();
    private volatile long index = -1;
    private volatile boolean failing;

    Contact(String name) {
        this.name = name;
    }

    /** Returns the time since its last answer, or since this node began to lead. */
    public Duration silence() {
        return Duration.ofNanos(System.nanoTime() - heardAtNs);
    }

    /** Returns whether the last call to it failed. */
    public boolean isFailing() {
        return failing;
    }

    /** Returns the last entry that it is known to have, or -1. */
    public long index() {
        return index;
    }

    void has(long entry) {
        index = Math.max(index, entry);
    }

    void answered() {
        heardAtNs = System.nanoTime();
        if (failing) {
            failing = false;
            LOG.log(System.Logger.Level.INFO, "The node " + Text.quote(name) + " answers again.");
        }
    }

    void failed(WaybillUrl.Endpoint address, IOException why) {
        if (!failing) {
            failing = true;
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Cannot reach the node " + Text.quote(name) + " at " + address + ". " + why.getMessage() + ".");
        }
    }
}
