package io.waybill.engine;

import io.waybill.protocol.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What dispatch has still to do for one queue, and who waits for it. */
final class Attention {
    boolean changed;
    /** The gate of the latest durable change, before which none of the queue's messages may be seen. */
    long gate;
    /** The lane of the lowest priority that has been delivered. */
    int slowestLane;

    /** What has been committed to it since its senders were last considered for a pause. */
    long unpacedBytes;

    boolean reviewPlanned;
    final List<Receiver> polling = new ArrayList<>(0);
    final List<CompletableFuture<Reply>> awaitingRecalls = new ArrayList<>(0);
    final List<Pacing.Pause> pacedSenders = new ArrayList<>(0);
}
