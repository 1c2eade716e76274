package io.waybill.server.cli;

import io.waybill.server.transfer.DeliveryLimits;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Session;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Hashtable;
import java.util.stream.Stream;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.naming.spi.InitialContextFactory;

/**
 * Gives a real provider's objects, but halts the JVM just before or after the second commit. A signal would seldom meet
 * these two instants, which are the ones that matter.
 */
public final class Halting implements InitialContextFactory {
    static final int EXIT_CODE = 99;

    private int commits;
    private boolean afterCommit;

    @Override
    @SuppressWarnings("JdkObsolete")
    public Context getInitialContext(Hashtable<?, ?> environment) throws NamingException {
        afterCommit = environment.get("halt").equals("after");
        Hashtable<Object, Object> real = new Hashtable<>(environment);
        real.put(Context.INITIAL_CONTEXT_FACTORY, environment.get("real"));
        return (Context) proxy(new InitialContext(real));
    }

    private Object watched(Object target) throws ReflectiveOperationException {
        if (target instanceof ConnectionFactory factory) {
            // The command cannot tell what is behind the proxy.
            DeliveryLimits.spare(factory);
        }
        return proxy(target);
    }

    private Object proxy(Object target) {
        Class<?>[] types = Stream.of(Context.class, ConnectionFactory.class, Connection.class, Session.class)
                .filter(type -> type.isInstance(target))
                .toArray(Class<?>[]::new);
        if (types.length == 0) {
            return target;
        }
        return Proxy.newProxyInstance(getClass().getClassLoader(), types, (proxy, method, arguments) -> {
            boolean fatal = method.getName().equals("commit") && ++commits == 2;
            try {
                Object result = fatal && !afterCommit ? null : method.invoke(target, arguments);
                if (fatal) {
                    Runtime.getRuntime().halt(EXIT_CODE);
                }
                return watched(result);
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        });
    }
}
