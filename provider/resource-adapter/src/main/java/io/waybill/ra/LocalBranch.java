package io.waybill.ra;

import jakarta.resource.ResourceException;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.LocalTransactionException;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** A container's local transaction. It is a branch that commits in one phase, so one session serves every kind. */
final class LocalBranch implements LocalTransaction {
    private final XAResource resource;
    private @Nullable Xid open;

    private record Name(UUID id) implements Xid {
        private static final int FORMAT = 0x5742_4C54;

        @Override
        public int getFormatId() {
            return FORMAT;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return id.toString().getBytes(StandardCharsets.US_ASCII);
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }

    LocalBranch(XAResource resource) {
        this.resource = resource;
    }

    @Override
    public synchronized void begin() throws ResourceException {
        Xid xid = new Name(UUID.randomUUID());
        try {
            resource.start(xid, XAResource.TMNOFLAGS);
        } catch (XAException refused) {
            throw failed("begin", refused);
        }
        open = xid;
    }

    @Override
    public synchronized void commit() throws ResourceException {
        Xid xid = open;
        if (xid == null) {
            throw new LocalTransactionException("No local transaction has begun.");
        }
        try {
            resource.end(xid, XAResource.TMSUCCESS);
        } catch (XAException refused) {
            rollback();
            throw failed("commit", refused);
        }
        open = null;
        try {
            resource.commit(xid, true);
        } catch (XAException refused) {
            throw failed("commit", refused);
        }
    }

    @Override
    public synchronized void rollback() throws ResourceException {
        Xid xid = open;
        open = null;
        try {
            if (xid != null) {
                resource.rollback(xid);
            }
        } catch (XAException refused) {
            throw failed("roll back", refused);
        }
    }

    private static ResourceException failed(String verb, XAException cause) {
        return new LocalTransactionException(
                "The local transaction could not " + verb + ". " + cause.getMessage(), cause);
    }
}
