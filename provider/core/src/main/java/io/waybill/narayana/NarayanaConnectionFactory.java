package io.waybill.narayana;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.jms.context.Contexts;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.managed.PooledFactories;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import org.jspecify.annotations.Nullable;

/**
 * A pooled connection factory whose sends and receives join the calling thread's Narayana transaction, and which
 * finishes the transactions that a crash left in doubt.
 *
 * <pre>{@code
 * try (var factory = new NarayanaConnectionFactory("waybill:file:data")) {
 *     UserTransaction transaction = com.arjuna.ats.jta.UserTransaction.userTransaction();
 *     transaction.begin();
 *     try (JMSContext context = factory.createContext()) {
 *         context.createProducer().send(context.createQueue("orders"), "one anvil");
 *     }
 *     transaction.commit();
 * }
 * }</pre>
 *
 * <p>Each send and receive belongs to the transaction that its thread has at that moment, and without one acts as
 * {@code AUTO_ACKNOWLEDGE}. The exception is a session opened outside a transaction as {@code SESSION_TRANSACTED} or
 * {@code CLIENT_ACKNOWLEDGE}: it keeps that mode, and refuses to send or receive inside a transaction.
 *
 * <p>Create the factory before the first transaction begins, and keep it for the life of the application. It is safe
 * for several threads.
 */
public final class NarayanaConnectionFactory implements ConnectionFactory, AutoCloseable {
    private final Settings settings;
    private final Pool pool;
    private final Recovery recovery;

    /**
     * Creates the factory and starts recovery in the background. The queue manager need not be up.
     *
     * @param url any Waybill URL; its settings {@code poolSize} and {@code poolWait} bound the pool
     * @throws IllegalArgumentException if the URL is bad
     * @throws IllegalStateException if Narayana is configured so that recovery would be unsafe or impossible
     */
    public NarayanaConnectionFactory(String url) {
        WaybillUrl parsed = WaybillUrl.parse(url);
        settings = parsed.settings();
        NarayanaDefaults.apply();
        recovery = new Recovery(parsed);
        pool = new Pool(PooledFactories.of(parsed), recovery, settings);
    }

    /** Creates a factory with the present URL and settings of {@code model}, which it neither uses nor closes. */
    public NarayanaConnectionFactory(WaybillConnectionFactory model) {
        this(model.toUrl());
    }

    /**
     * Makes Narayana's settings safe for recovery, as the constructor does. Call it once Narayana is configured, if a
     * transaction or a recovery scan may begin before the factory is created.
     *
     * @throws IllegalStateException if Narayana is configured so that recovery would be unsafe
     */
    public static void prepareNarayana() {
        NarayanaDefaults.apply();
    }

    /**
     * Borrows a connection. It returns to the pool once it is closed and its transactions have completed.
     *
     * @throws jakarta.jms.ResourceAllocationException if none comes free within {@code poolWait}
     */
    @Override
    public Connection createConnection() throws JMSException {
        return (Connection) new ConnectionHandle(pool.borrow(Transactions.current())).as(Connection.class);
    }

    /** Borrows a connection. Credentials, if any are given, must be the URL's, since recovery knows no others. */
    @Override
    public Connection createConnection(@Nullable String user, @Nullable String password) throws JMSException {
        if (user != null
                && !user.isEmpty()
                && !(user.equals(settings.get(Setting.USER))
                        && settings.get(Setting.PASSWORD).equals(password))) {
            throw new JMSSecurityException("A pooled factory has one user, as whom recovery also connects."
                    + " Give the settings 'user' and 'password' in its URL, and create a factory for each user.");
        }
        return createConnection();
    }

    @Override
    public JMSContext createContext() {
        return createContext(JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public JMSContext createContext(int sessionMode) {
        return createContext(null, null, sessionMode);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password) {
        return createContext(user, password, JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password, int sessionMode) {
        try {
            return Contexts.open(createConnection(user, password), sessionMode);
        } catch (JMSException refused) {
            throw JmsErrors.unchecked(refused);
        }
    }

    /**
     * Asks for a recovery scan in the background, as the constructor did. A resource that registered since then would
     * otherwise keep its branches in doubt until Narayana's own next scan.
     */
    public void recoverSoon() {
        recovery.hurry();
    }

    /** Opens an {@link Admin} for the queue manager. Its work is never part of a transaction. */
    public Admin admin() throws JMSException {
        return pool.admin();
    }

    /** Closes every connection, borrowed or not, and withdraws from recovery. Unprepared transactions roll back. */
    @Override
    public void close() {
        recovery.close();
        pool.close();
    }

    @Override
    public String toString() {
        return "NarayanaConnectionFactory[" + recovery.getJndiName() + "]";
    }
}
