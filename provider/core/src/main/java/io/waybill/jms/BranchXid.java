package io.waybill.jms;

import io.waybill.protocol.BranchId;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** A recovered branch's name, as the transaction manager gave it. */
record BranchXid(BranchId branch) implements Xid {
    static BranchId idOf(@Nullable Xid xid) throws XAException {
        if (xid == null) {
            throw XaErrors.of(XAException.XAER_INVAL, "The Xid is null.");
        }
        byte[] global = xid.getGlobalTransactionId();
        byte[] qualifier = xid.getBranchQualifier();
        if (global == null || qualifier == null || global.length > MAXGTRIDSIZE || qualifier.length > MAXBQUALSIZE) {
            throw XaErrors.of(XAException.XAER_INVAL, "Each part of an Xid must be there, and have at most 64 bytes.");
        }
        return BranchId.of(xid.getFormatId(), global, qualifier);
    }

    @Override
    public int getFormatId() {
        return branch.format();
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return branch.globalBytes();
    }

    @Override
    public byte[] getBranchQualifier() {
        return branch.qualifierBytes();
    }
}
