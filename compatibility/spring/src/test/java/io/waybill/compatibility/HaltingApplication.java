package io.waybill.compatibility;

import dev.snowdrop.boot.narayana.core.jdbc.NamedXAResource;
import jakarta.transaction.TransactionManager;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.tm.XAResourceRecoveryRegistry;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jms.core.JmsTemplate;

/** A Boot application in a JVM of its own, which moves an order to a database and a queue, and halts in the commit. */
final class HaltingApplication {
    enum Step {
        HALT_AFTER_THE_DECISION,
        HALT_AFTER_THE_LAST_COMMIT,
        /** Sends nothing, and when standard input ends prints the database's rows. */
        IDLE
    }

    static final int HALTED = 42;

    private final XAResource halter = halter();

    HaltingApplication(XAResourceRecoveryRegistry recovery) {
        recovery.addXAResourceRecovery(() -> new XAResource[] {halter});
    }

    public static void main(String[] arguments) throws Exception {
        Step step = Step.valueOf(arguments[0]);
        try (ConfigurableApplicationContext context =
                SpringApplication.run(new Class<?>[] {Site.Defaults.class, HaltingApplication.class}, arguments)) {
            XAResource halter = context.getBean(HaltingApplication.class).halter;
            JdbcTemplate database = context.getBean(JdbcTemplate.class);
            if (step == Step.IDLE) {
                System.in.readAllBytes();
                System.out.println("rows " + database.queryForList("select item from moved", String.class));
                return;
            }
            database.execute("create table moved (item varchar(80))");
            TransactionManager transactions = context.getBean(TransactionManager.class);
            JmsTemplate jms = context.getBean(JmsTemplate.class);
            transactions.begin();
            // Narayana calls its resources in the order they joined.
            if (step == Step.HALT_AFTER_THE_DECISION) {
                transactions.getTransaction().enlistResource(halter);
            }
            Object order = jms.receiveAndConvert("in");
            jms.convertAndSend("out", order);
            database.update("insert into moved values (?)", order);
            transactions.getTransaction().enlistResource(halter);
            transactions.commit();
        }
    }

    /** A third resource. It is named and registered, so that it does not keep the log record from clearing. */
    private static XAResource halter() {
        InvocationHandler answers = (self, method, given) -> switch (method.getName()) {
            case "commit" -> {
                Runtime.getRuntime().halt(HALTED);
                yield null;
            }
            case "recover" -> new Xid[0];
            case "equals", "isSameRM", "setTransactionTimeout" -> false;
            case "hashCode", "prepare", "getTransactionTimeout" -> 0;
            default -> null;
        };
        Object resource = Proxy.newProxyInstance(
                HaltingApplication.class.getClassLoader(), new Class<?>[] {XAResource.class}, answers);
        return new NamedXAResource((XAResource) resource, "halter");
    }
}
