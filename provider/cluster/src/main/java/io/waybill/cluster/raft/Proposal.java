package io.waybill.cluster.raft;

import io.waybill.cluster.data.Piece;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.jspecify.annotations.Nullable;

/** A piece on its way into the log, which only a leader in its own term may append. */
final class Proposal implements Message {
    final long term;

    /** Set, on the proposer's thread, if Ratis takes it. */
    @Nullable
    TransactionContext transaction;

    private final ByteString content;

    Proposal(long term, Piece piece) {
        this.term = term;
        content = UnsafeByteOperations.unsafeWrap(piece.encode());
    }

    @Override
    public ByteString getContent() {
        return content;
    }
}
