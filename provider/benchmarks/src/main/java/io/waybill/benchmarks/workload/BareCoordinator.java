package io.waybill.benchmarks.workload;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Calls the resource directly and keeps no log. */
final class BareCoordinator implements XaWorkers.Coordinator {
    private final AtomicLong transactions = new AtomicLong();

    @Override
    public void transact(XAResource resource, Trial.Task work) throws Exception {
        Xid branch = new Branch(transactions.incrementAndGet());
        resource.start(branch, XAResource.TMNOFLAGS);
        work.run();
        resource.end(branch, XAResource.TMSUCCESS);
        if (resource.prepare(branch) == XAResource.XA_OK) {
            resource.commit(branch, false);
        }
    }

    private record Branch(long number) implements Xid {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }
}
