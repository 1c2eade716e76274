package io.waybill.ra;

import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Session;
import jakarta.jms.XASession;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.UnavailableException;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.lang.reflect.Method;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A message-driven bean, as its container offers it. */
final class Bean {
    private static final long RETRY_MS = 250;

    private final MessageEndpointFactory factory;
    private final BooleanSupplier stopped;
    private final Method onMessage;
    private final boolean transacted;

    Bean(MessageEndpointFactory factory, BooleanSupplier stopped) throws ResourceException {
        this.factory = factory;
        this.stopped = stopped;
        try {
            onMessage = MessageListener.class.getMethod("onMessage", Message.class);
            transacted = factory.isDeliveryTransacted(onMessage);
        } catch (NoSuchMethodException foreign) {
            throw new NotSupportedException("The bean is not a jakarta.jms.MessageListener.", foreign);
        }
    }

    boolean isTransacted() {
        return transacted;
    }

    Endpoint endpoint(Session session, @Nullable BranchResource branches) {
        return new Endpoint(session, branches);
    }

    /**
     * One session's way into the bean. The session holds the message unsettled when the container starts a branch, and
     * so settles it in that branch. If this listener throws outside a branch, the session gives the message back.
     */
    final class Endpoint implements MessageListener {
        private final Session session;
        private final @Nullable BranchResource branches;
        private @Nullable MessageEndpoint proxy;

        private Endpoint(Session session, @Nullable BranchResource branches) {
            this.session = session;
            this.branches = branches;
        }

        @Override
        public void onMessage(Message message) {
            boolean sound = false;
            try {
                sound = deliver(proxy(), message);
            } catch (ResourceException | NoSuchMethodException failure) {
                throw new IllegalStateException("The container could not complete a delivery.", failure);
            } finally {
                if (branches != null) {
                    branches.reset((XASession) session);
                }
                if (!sound) {
                    release();
                }
            }
        }

        /** Returns false if the bean failed in a transaction, which its container has then dealt with and logged. */
        private boolean deliver(MessageEndpoint bean, Message message) throws ResourceException, NoSuchMethodException {
            bean.beforeDelivery(onMessage);
            try {
                // A container may carry on after a failed enlistment, and the bean's work would commit without the
                // message.
                if (branches != null && !branches.isInBranch()) {
                    throw new UnavailableException("The delivery could not join the container's transaction.");
                }
                ((MessageListener) bean).onMessage(message);
                return true;
            } catch (RuntimeException thrown) {
                if (branches == null) {
                    throw thrown;
                }
                return false;
            } finally {
                bean.afterDelivery();
            }
        }

        /** Waits for a container that is not ready, since giving the message back would count against it. */
        private MessageEndpoint proxy() throws UnavailableException {
            while (proxy == null) {
                try {
                    proxy = factory.createEndpoint(branches == null ? null : JBossResource.ifUnderstood(branches));
                } catch (UnavailableException notNow) {
                    if (stopped.getAsBoolean() || Thread.currentThread().isInterrupted()) {
                        throw notNow;
                    }
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RETRY_MS));
                }
            }
            return proxy;
        }

        void release() {
            MessageEndpoint used = proxy;
            proxy = null;
            if (used != null) {
                used.release();
            }
        }
    }
}
