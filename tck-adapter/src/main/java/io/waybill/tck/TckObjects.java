package io.waybill.tck;

import com.sun.ts.lib.porting.TSJMSObjectsInterface;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Queue;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.Topic;
import jakarta.jms.TopicConnectionFactory;
import java.util.Map;
import java.util.Objects;
import javax.naming.Context;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** The TCK's porting layer: its administered objects, looked up in Waybill's JNDI context. */
public final class TckObjects implements TSJMSObjectsInterface {
    // Static because the harness makes one instance, by reflection, for the life of the JVM.
    private static volatile @Nullable Context context;

    static void use(TestedProvider provider) throws NamingException {
        context = provider.context(Map.of(
                "connectionFactoryNames",
                "MyConnectionFactory, MyQueueConnectionFactory, MyTopicConnectionFactory",
                "connectionFactory.DURABLE_SUB_CONNECTION_FACTORY",
                provider.url() + "?clientId=cts"));
    }

    @Override
    public Queue getQueue(String name) throws NamingException {
        return (Queue) lookup("dynamicQueues/" + name);
    }

    @Override
    public Topic getTopic(String name) throws NamingException {
        return (Topic) lookup("dynamicTopics/" + name);
    }

    @Override
    public ConnectionFactory getConnectionFactory(String name) throws NamingException {
        return (ConnectionFactory) lookup(name);
    }

    @Override
    public QueueConnectionFactory getQueueConnectionFactory(String name) throws NamingException {
        return (QueueConnectionFactory) lookup(name);
    }

    @Override
    public TopicConnectionFactory getTopicConnectionFactory(String name) throws NamingException {
        return (TopicConnectionFactory) lookup(name);
    }

    @SuppressWarnings("BanJNDI") // Waybill's context is a map in this JVM, and deserialises nothing.
    private static Object lookup(String name) throws NamingException {
        return Objects.requireNonNull(context, "TckExtension is not registered").lookup(name);
    }
}
