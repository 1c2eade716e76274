package io.waybill.benchmarks.provider;

import java.util.Hashtable;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** What differs between the providers: how the broker starts and how a client finds it. */
public abstract class Product {
    Product() {}

    /** Starts the broker in this JVM. */
    public abstract void start(Setup setup) throws Exception;

    /** Returns a client's JNDI context. */
    public abstract Context names(Setup setup) throws NamingException;

    /** Returns what goes before a queue's name, when it is sent to through a broker that forwards. */
    public String remotePrefix() {
        return "";
    }

    @SuppressWarnings("JdkObsolete") // JNDI takes nothing else.
    static Context context(String factoryClass, String url) throws NamingException {
        Hashtable<String, String> environment = new Hashtable<>();
        environment.put(Context.INITIAL_CONTEXT_FACTORY, factoryClass);
        environment.put(Context.PROVIDER_URL, url);
        return new InitialContext(environment);
    }
}
