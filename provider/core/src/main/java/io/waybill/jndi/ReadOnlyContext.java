package io.waybill.jndi;

import io.waybill.error.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Hashtable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.naming.Binding;
import javax.naming.CompositeName;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.NameClassPair;
import javax.naming.NameParser;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;
import javax.naming.NotContextException;
import javax.naming.OperationNotSupportedException;
import org.jspecify.annotations.Nullable;

/** A view of the bindings below one name. Closing it leaves its factories open, since programs outlive their lookups. */
@SuppressWarnings("BanJNDI") // Its lookups reach only its own map: nothing is fetched or deserialised.
final class ReadOnlyContext implements Context {
    private final Bindings bindings;
    private final Map<Object, Object> environment;
    private final String path;

    ReadOnlyContext(Bindings bindings, Map<?, ?> environment) {
        this(bindings, environment, "");
    }

    private ReadOnlyContext(Bindings bindings, Map<?, ?> environment, String path) {
        this.bindings = bindings;
        this.environment = new ConcurrentHashMap<>(environment);
        this.path = path;
    }

    private static String join(String parent, String child) {
        return parent.isEmpty() || child.isEmpty() ? parent + child : parent + "/" + child;
    }

    /** Unlike {@code Name.toString}, adds no escapes: a backslash is part of an MSMQ path name. */
    private static String text(Name name) {
        return String.join("/", Collections.list(name.getAll()));
    }

    private static OperationNotSupportedException readOnly() {
        return new OperationNotSupportedException(
                "Waybill's JNDI context is read-only. Bind names with queue., topic. and connectionFactory. keys");
    }

    @Override
    public Object lookup(String name) throws NamingException {
        String fullName = join(path, name);
        Object bound = bindings.find(fullName);
        return bound != null ? bound : new ReadOnlyContext(bindings, environment, fullName);
    }

    private List<Binding> children(String name) throws NamingException {
        if (!(lookup(name) instanceof ReadOnlyContext parent)) {
            throw new NotContextException(Text.quote(name) + " is not a context");
        }
        List<Binding> children = new ArrayList<>();
        for (String child : bindings.children(parent.path.isEmpty() ? "" : parent.path + "/")) {
            children.add(new Binding(child, parent.lookup(child)));
        }
        return children;
    }

    @Override
    public NamingEnumeration<NameClassPair> list(String name) throws NamingException {
        return new Listing<>(children(name).iterator());
    }

    @Override
    public NamingEnumeration<Binding> listBindings(String name) throws NamingException {
        return new Listing<>(children(name).iterator());
    }

    @Override
    public Object lookupLink(String name) throws NamingException {
        return lookup(name);
    }

    @Override
    public NameParser getNameParser(String name) {
        return CompositeName::new;
    }

    @Override
    public Object lookup(Name name) throws NamingException {
        return lookup(text(name));
    }

    @Override
    public NamingEnumeration<NameClassPair> list(Name name) throws NamingException {
        return list(text(name));
    }

    @Override
    public NamingEnumeration<Binding> listBindings(Name name) throws NamingException {
        return listBindings(text(name));
    }

    @Override
    public Object lookupLink(Name name) throws NamingException {
        return lookup(name);
    }

    @Override
    public NameParser getNameParser(Name name) {
        return getNameParser(text(name));
    }

    @Override
    public Name composeName(Name name, Name prefix) throws NamingException {
        return ((Name) prefix.clone()).addAll(name);
    }

    @Override
    public String composeName(String name, String prefix) {
        return join(prefix, name);
    }

    @Override
    public String getNameInNamespace() {
        return path;
    }

    @Override
    public @Nullable Object addToEnvironment(String key, Object value) {
        return environment.put(key, value);
    }

    @Override
    public @Nullable Object removeFromEnvironment(String key) {
        return environment.remove(key);
    }

    @Override
    @SuppressWarnings("JdkObsolete")
    public Hashtable<?, ?> getEnvironment() {
        return new Hashtable<>(environment);
    }

    @Override
    public void close() {}

    @Override
    public void bind(Name name, Object object) throws NamingException {
        throw readOnly();
    }

    @Override
    public void bind(String name, Object object) throws NamingException {
        throw readOnly();
    }

    @Override
    public void rebind(Name name, Object object) throws NamingException {
        throw readOnly();
    }

    @Override
    public void rebind(String name, Object object) throws NamingException {
        throw readOnly();
    }

    @Override
    public void unbind(Name name) throws NamingException {
        throw readOnly();
    }

    @Override
    public void unbind(String name) throws NamingException {
        throw readOnly();
    }

    @Override
    public void rename(Name name, Name newName) throws NamingException {
        throw readOnly();
    }

    @Override
    public void rename(String name, String newName) throws NamingException {
        throw readOnly();
    }

    @Override
    public void destroySubcontext(Name name) throws NamingException {
        throw readOnly();
    }

    @Override
    public void destroySubcontext(String name) throws NamingException {
        throw readOnly();
    }

    @Override
    public Context createSubcontext(Name name) throws NamingException {
        throw readOnly();
    }

    @Override
    public Context createSubcontext(String name) throws NamingException {
        throw readOnly();
    }

    private record Listing<T>(Iterator<? extends T> items) implements NamingEnumeration<T> {
        @Override
        public boolean hasMore() {
            return items.hasNext();
        }

        @Override
        public T next() {
            return items.next();
        }

        @Override
        public boolean hasMoreElements() {
            return hasMore();
        }

        @Override
        public T nextElement() {
            return next();
        }

        @Override
        public void close() {}
    }
}
