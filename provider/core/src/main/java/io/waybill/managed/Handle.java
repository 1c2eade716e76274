package io.waybill.managed;

import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What a borrower holds in place of a real JMS object. Once closed, it can no longer reach that object. */
public abstract class Handle implements InvocationHandler {
    private static final Object[] NO_ARGUMENTS = {};

    private final String kind;
    private volatile Object target;
    private final AtomicBoolean closed = new AtomicBoolean();

    protected Handle(String kind, Object target) {
        this.kind = kind;
        this.target = target;
    }

    protected final Object target() {
        return target;
    }

    final void retarget(Object replacement) {
        target = replacement;
    }

    /** Returns the borrower's view, which implements {@code interfaces}. */
    public final Object as(Class<?>... interfaces) {
        return Proxy.newProxyInstance(Handle.class.getClassLoader(), interfaces, this);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) throws Throwable {
        Object[] arguments = given == null ? NO_ARGUMENTS : given;
        return switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "toString" -> "Pooled " + target;
            // Closing what is closed is allowed, and a container may close a handle behind its borrower's back.
            case "checkMayClose" -> closed.get() ? null : handle(method, arguments);
            case "close" -> {
                if (!closed.get()) {
                    close();
                }
                yield null;
            }
            default -> {
                checkOpen();
                yield handle(method, arguments);
            }
        };
    }

    protected abstract @Nullable Object handle(Method method, Object[] arguments) throws Throwable;

    public abstract void close() throws JMSException;

    protected final void checkOpen() throws JMSException {
        if (closed.get()) {
            throw new IllegalStateException("This " + kind + " is closed.");
        }
    }

    /** Refuses further calls, and returns whether this was the first request to. */
    protected final boolean markClosed() {
        return closed.compareAndSet(false, true);
    }

    protected final Object forward(Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
