package io.waybill.managed;

import io.waybill.jms.context.ContextConsumer;
import io.waybill.jms.context.ContextSession;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A borrowed session. Closing it closes the producers, consumers and browsers that the borrower made. */
public abstract class SessionHandle extends Handle {
    private final Set<Part> parts = ConcurrentHashMap.newKeySet();

    protected SessionHandle(Session session) {
        super("session", session);
    }

    /** Returns the mode that the borrower sees. */
    protected abstract int mode() throws JMSException;

    /** Runs before each call on a producer, consumer or browser. */
    protected void beforeUse() throws JMSException {}

    /** Runs before each send and receive. */
    protected abstract void beforeWork() throws JMSException;

    /** Runs before a consumer is given a listener. */
    protected abstract void beforeListening() throws JMSException;

    /** Keeps the connection from the next borrower, since it holds something that only closing it removes. */
    protected abstract void retire();

    /** Runs once, when the borrower has finished. */
    protected abstract void giveBack();

    @Override
    protected @Nullable Object handle(Method method, Object[] arguments) throws Throwable {
        return switch (method.getName()) {
            case "getTransacted" -> mode() == Session.SESSION_TRANSACTED;
            case "getAcknowledgeMode" -> mode();
            default -> {
                Object result = forward(method, arguments);
                yield result instanceof AutoCloseable real ? adopt(real, method, arguments) : result;
            }
        };
    }

    private Object adopt(AutoCloseable real, Method maker, Object[] arguments) {
        Class<?> type = maker.getReturnType();
        Part part = new Part(real, maker, arguments);
        parts.add(part);
        return real instanceof ContextConsumer ? part.as(type, ContextConsumer.class) : part.as(type);
    }

    /** Leaves nothing open in the real session. The borrower's objects come back to life with {@link #moveTo}. */
    public final void vacate() {
        parts.forEach(part -> closeOrRetire((AutoCloseable) part.target()));
    }

    /** Carries on in another real session. A part that cannot be made again there is closed. */
    public final void moveTo(Session next) {
        retarget(next);
        for (Part part : parts) {
            try {
                part.makeAgain();
            } catch (Throwable refused) {
                closeOrRetire(part::close);
            }
        }
    }

    public final void checkMayClose() throws JMSException {
        ((ContextSession) target()).checkMayClose();
    }

    @Override
    public final void close() throws JMSException {
        checkMayClose();
        // Closing a consumer waits for its listener, which may use the rest of the session until it returns.
        for (Part part : parts) {
            if (part.target() instanceof MessageConsumer) {
                closeOrRetire(part::close);
            }
        }
        if (!markClosed()) {
            return;
        }
        for (Part part : parts) {
            closeOrRetire(part::close);
        }
        giveBack();
    }

    protected final void closeOrRetire(AutoCloseable part) {
        try {
            part.close();
        } catch (Exception stillOpen) {
            retire();
        }
    }

    /** A producer, consumer or browser. */
    private final class Part extends Handle {
        private final Method maker;
        private final Object[] makersArguments;
        private final Map<Method, Object[]> settings = new HashMap<>(0);

        Part(AutoCloseable real, Method maker, Object[] makersArguments) {
            super(maker.getReturnType().getSimpleName(), real);
            this.maker = maker;
            this.makersArguments = makersArguments;
        }

        void makeAgain() throws Throwable {
            ((AutoCloseable) target()).close();
            retarget(SessionHandle.this.forward(maker, makersArguments));
            for (Map.Entry<Method, Object[]> setting : settings.entrySet()) {
                forward(setting.getKey(), setting.getValue());
            }
        }

        @Override
        protected @Nullable Object handle(Method method, Object[] arguments) throws Throwable {
            beforeUse();
            String name = method.getName();
            if (name.equals("send") || name.startsWith("receive")) {
                beforeWork();
            } else if (name.equals("setMessageListener")) {
                beforeListening();
            }
            Object result = forward(method, arguments);
            if (name.startsWith("set")) {
                settings.put(method, arguments);
            }
            return result;
        }

        @Override
        public void close() throws JMSException {
            try {
                ((AutoCloseable) target()).close();
            } catch (JMSException | RuntimeException refused) {
                throw refused;
            } catch (Exception undeclared) {
                throw new AssertionError(undeclared);
            }
            markClosed();
            parts.remove(this);
        }
    }
}
