package io.waybill.ra;

import io.waybill.managed.NamedResource;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.tm.XAResourceWrapper;

/**
 * Tells Narayana a resource's name. Without one, a crash just after a commit leaves a log record that never clears.
 */
final class JBossResource {
    private static final boolean UNDERSTOOD =
            JBossResource.class.getClassLoader().getResource("org/jboss/tm/XAResourceWrapper.class") != null;

    private JBossResource() {}

    static XAResource ifUnderstood(NamedResource resource) {
        return UNDERSTOOD ? new Wrapper(resource) : resource;
    }

    /** Loaded only where its interface exists. */
    private static final class Wrapper extends NamedResource implements XAResourceWrapper {
        private final NamedResource resource;

        Wrapper(NamedResource resource) {
            super(resource.getJndiName());
            this.resource = resource;
        }

        @Override
        protected void call(Call call) throws XAException {
            call.on(resource);
        }

        @Override
        public void start(Xid xid, int flags) throws XAException {
            resource.setTransactionTimeout(getTransactionTimeout());
            resource.start(xid, flags);
        }

        @Override
        public void end(Xid xid, int flags) throws XAException {
            resource.end(xid, flags);
        }

        @Override
        public boolean isSameRM(XAResource other) {
            XAResource inner = other instanceof XAResourceWrapper containers ? containers.getResource() : other;
            return inner instanceof Wrapper own && resource.isSameRM(own.resource);
        }
    }
}
