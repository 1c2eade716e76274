package io.waybill.narayana;

import com.arjuna.ats.arjuna.coordinator.TxControl;
import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
import jakarta.jms.JMSContext;
import jakarta.transaction.TransactionManager;
import javax.transaction.xa.XAResource;
import org.jboss.tm.XAResourceWrapper;

/** An application in a JVM of its own, which halts at a chosen step of a commit. Its arguments are a URL and a step. */
final class Application {
    enum Step {
        HALT_BEFORE_THE_DECISION,
        HALT_AFTER_THE_DECISION,
        HALT_AFTER_THE_LAST_COMMIT,
        /** Creates the factory, prints the node identifier, and does nothing until standard input ends. */
        IDLE
    }

    static final int HALTED = 42;

    private Application() {}

    public static void main(String[] arguments) throws Exception {
        Step step = Step.valueOf(arguments[1]);
        NarayanaConnectionFactory factory = new NarayanaConnectionFactory(arguments[0]);
        Halter halter = new Halter(step);
        XARecoveryModule.getRegisteredXARecoveryModule().addXAResourceRecoveryHelper(halter);
        TransactionManager transactions = com.arjuna.ats.jta.TransactionManager.transactionManager();
        if (step == Step.IDLE) {
            System.out.println(TxControl.getXANodeName());
            System.in.readAllBytes();
            return;
        }
        transactions.begin();
        // Narayana calls its resources in the order they joined.
        if (step == Step.HALT_AFTER_THE_DECISION) {
            transactions.getTransaction().enlistResource(halter);
        }
        try (JMSContext context = factory.createContext()) {
            String request = context.createConsumer(context.createQueue("in")).receiveBody(String.class);
            context.createProducer().send(context.createQueue("out"), request);
        }
        transactions.getTransaction().enlistResource(halter);
        transactions.commit();
    }

    /** The other resource. It is named and registered, so that it does not keep the log record from clearing. */
    private static final class Halter extends Participant implements XAResourceWrapper, XAResourceRecoveryHelper {
        private final Step step;

        Halter(Step step) {
            this.step = step;
        }

        @Override
        void whenPreparing() {
            if (step == Step.HALT_BEFORE_THE_DECISION) {
                Runtime.getRuntime().halt(HALTED);
            }
        }

        @Override
        void whenCommitting() {
            Runtime.getRuntime().halt(HALTED);
        }

        @Override
        public boolean initialise(String parameters) {
            return true;
        }

        @Override
        public XAResource[] getXAResources() {
            return new XAResource[] {this};
        }

        @Override
        public XAResource getResource() {
            return this;
        }

        @Override
        public String getProductName() {
            return "halter";
        }

        @Override
        public String getProductVersion() {
            return "1";
        }

        @Override
        public String getJndiName() {
            return "halter";
        }
    }
}
