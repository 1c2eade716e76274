package io.waybill.narayana;

import static io.waybill.xa.Rig.PATIENCE_MS;

import io.waybill.xa.Rig;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.transaction.TransactionManager;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

/** A queue manager, this JVM's Narayana, and a factory that joins them. */
abstract class NarayanaFixture {
    static {
        System.setProperty("ObjectStoreEnvironmentBean.objectStoreDir", "target/narayana/" + UUID.randomUUID());
        System.setProperty("RecoveryEnvironmentBean.recoveryBackoffPeriod", "1");
    }

    final TransactionManager transactions = com.arjuna.ats.jta.TransactionManager.transactionManager();

    @Parameter
    Rig.Transport transport;

    Rig rig;
    NarayanaConnectionFactory factory;

    @BeforeEach
    void open(@TempDir Path directory) {
        rig = new Rig(transport, directory);
        factory = new NarayanaConnectionFactory(rig.url());
    }

    @AfterEach
    void close() throws Exception {
        if (transactions.getTransaction() != null) {
            transactions.rollback();
        }
        transactions.setTransactionTimeout(0);
        factory.close();
        rig.close();
    }

    void reopenWith(String... settings) {
        factory.close();
        factory = new NarayanaConnectionFactory(rig.url(settings));
    }

    /** Sends to "out" as Spring's template does, with a connection for the one message. */
    void send(String text) {
        try (JMSContext context = factory.createContext()) {
            send(context, text);
        }
    }

    static void send(JMSContext context, String text) {
        context.createProducer().send(context.createQueue("out"), text);
    }

    /** Receives from "in" as Spring's listener container does, with a connection and consumer for the one message. */
    Message receive() {
        try (JMSContext context = factory.createContext()) {
            return context.createConsumer(context.createQueue("in")).receive(PATIENCE_MS);
        }
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMillis(PATIENCE_MS));
    }
}
