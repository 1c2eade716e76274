package io.waybill.tck;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.naming.Context;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;
import org.objectweb.jtests.jms.admin.Admin;

/** JORAM's porting layer. Its administered objects are JNDI keys, as an application's would be. */
public final class JoramAdmin implements Admin {
    private final Map<String, String> keys = new HashMap<>();
    private @Nullable TestedProvider provider;

    @Override
    public String getName() {
        return "Waybill";
    }

    @Override
    public void startServer() throws IOException {
        provider = new TestedProvider();
    }

    @Override
    public void stopServer() throws IOException {
        provider().close();
    }

    @Override
    public void start() {}

    @Override
    public void stop() {}

    @Override
    public Context createContext() throws NamingException {
        return provider().context(keys);
    }

    @Override
    public void createConnectionFactory(String name) {
        keys.put("connectionFactory." + name, provider().url());
    }

    @Override
    public void createQueueConnectionFactory(String name) {
        createConnectionFactory(name);
    }

    @Override
    public void createTopicConnectionFactory(String name) {
        createConnectionFactory(name);
    }

    @Override
    public void createQueue(String name) {
        keys.put("queue." + name, name);
    }

    @Override
    public void createTopic(String name) {
        keys.put("topic." + name, name);
    }

    @Override
    public void deleteConnectionFactory(String name) {
        keys.remove("connectionFactory." + name);
    }

    @Override
    public void deleteQueueConnectionFactory(String name) {
        deleteConnectionFactory(name);
    }

    @Override
    public void deleteTopicConnectionFactory(String name) {
        deleteConnectionFactory(name);
    }

    @Override
    public void deleteQueue(String name) {
        keys.remove("queue." + name);
    }

    @Override
    public void deleteTopic(String name) {
        keys.remove("topic." + name);
    }

    private TestedProvider provider() {
        return Objects.requireNonNull(provider, "startServer was not called");
    }
}
