package io.waybill.network.socket;

import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameCodec;
import io.waybill.network.wire.FrameReader;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One connection's share of a {@link Trunk}. */
final class Lane implements Conduit, Outbox {
    final long number;
    final Owner owner;

    private final Trunk trunk;
    private final SocketOutbox shared;
    private final LaneTurns.Backlog backlog;
    private int longestFrame = FrameCodec.MAX_GREETING_BYTES;
    private @Nullable Future<?> greetingDue;
    private boolean greeted;
    private volatile boolean sealed;

    Lane(Trunk trunk, long number, Owner owner) {
        this.trunk = trunk;
        this.number = number;
        this.owner = owner;
        shared = trunk.socket.sharedOutbox();
        backlog = new LaneTurns.Backlog(number, owner::drained);
    }

    boolean isGreeted() {
        return greeted;
    }

    boolean admit(int type, int length) {
        FrameReader.checkLength(length, longestFrame);
        return owner.admit(type, length);
    }

    @Override
    public Outbox outbox() {
        return this;
    }

    @Override
    public void expectGreeting(long timeoutMs, String otherwise) {
        greetingDue = FrameSocket.timeOut(trunk.loop, owner::failed, timeoutMs, otherwise);
    }

    @Override
    public void greeted(int longest, int silenceMs) {
        stopExpecting();
        greeted = true;
        longestFrame = longest;
        trunk.greeted(longest, silenceMs);
    }

    @Override
    public void resume() {
        trunk.socket.resume();
    }

    @Override
    public void close() {
        leave(true);
    }

    @Override
    public void closeAfterWriting() {
        leave(false);
    }

    private void leave(boolean abrupt) {
        if (trunk.carries(this)) {
            seal();
            stopExpecting();
            if (abrupt) {
                shared.discard(backlog);
            }
            shared.add(backlog, new Frame.HangUp());
            trunk.remove(this, abrupt);
        }
    }

    private void stopExpecting() {
        if (greetingDue != null) {
            greetingDue.cancel(false);
        }
    }

    @Override
    public void add(Frame frame) {
        if (!sealed) {
            shared.add(backlog, frame);
        }
    }

    /** While lanes take turns, it is cheaper to let the loop write for all of them. */
    @Override
    public void flushNow() {
        if (trunk.lastUrgent == number) {
            shared.flushNow();
        } else {
            trunk.lastUrgent = number;
            shared.flushSoon();
        }
    }

    @Override
    public void flushSoon() {
        shared.flushSoon();
    }

    @Override
    public void flushShortly() {
        shared.flushShortly();
    }

    @Override
    public void flushIfFull() {
        shared.flushIfFull();
    }

    @Override
    public long bytes() {
        return backlog.bytes();
    }

    @Override
    public boolean isBlocked() {
        return shared.isBlocked() && backlog.bytes() > 0;
    }

    @Override
    public void seal() {
        sealed = true;
    }
}
