package io.waybill.containers.probe;

import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.resource.ConnectionFactoryDefinition;
import jakarta.resource.spi.TransactionSupport;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.Status;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Does in the server what a test asks for, and answers with the result or the exception. */
@WebServlet("/do/*")
@JMSConnectionFactoryDefinition(name = "java:app/defined", resourceAdapter = "waybill-ra")
@ConnectionFactoryDefinition(
        name = "java:app/untransacted",
        resourceAdapter = "waybill-ra",
        interfaceName = "jakarta.jms.ConnectionFactory",
        transactionSupport = TransactionSupport.TransactionSupportLevel.NoTransaction)
@ConnectionFactoryDefinition(
        name = "java:app/local",
        resourceAdapter = "waybill-ra",
        interfaceName = "jakarta.jms.ConnectionFactory",
        transactionSupport = TransactionSupport.TransactionSupportLevel.LocalTransaction)
@JMSDestinationDefinition(
        name = "java:app/prices",
        resourceAdapter = "waybill-ra",
        interfaceName = "jakarta.jms.Topic",
        className = "io.waybill.ra.AdministeredTopic",
        destinationName = "prices",
        properties = "name=prices")
@SuppressWarnings("BanJNDI")
public class Probe extends HttpServlet {
    private static final long serialVersionUID = 1L;
    private static final long PATIENCE_MS = 60_000;

    @Resource
    private transient UserTransaction transaction;

    @Inject
    @JMSConnectionFactory("jms/waybill")
    private transient JMSContext injected;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            response.getWriter().print(act(request));
        } catch (Exception failure) {
            log("The probe failed.", failure);
            String code = failure instanceof JMSRuntimeException jms ? jms.getErrorCode() : "";
            response.getWriter().print(failure + " " + code);
        }
    }

    private String act(HttpServletRequest request) throws Exception {
        String name = Objects.requireNonNullElse(request.getParameter("factory"), "jms/waybill");
        ConnectionFactory factory = InitialContext.doLookup(name);
        String end = request.getParameter("then");
        return switch (request.getPathInfo()) {
            case "/ready" -> "done";
            case "/send" -> within(end, () -> send(factory, request));
            case "/receive" -> within(end, () -> receive(factory));
            case "/publish" -> within(end, () -> publish(request.getParameter("text")));
            case "/ask" -> ask(factory);
            case "/keep-connection" -> keepConnection(factory);
            case "/keep-context" -> keepContext(factory);
            case "/send-late" -> sendLate(factory);
            default -> throw new IllegalArgumentException(request.getPathInfo());
        };
    }

    /** Runs {@code work} in a transaction that ends in a commit or a rollback, or with null in none. */
    private String within(String end, Callable<String> work) throws Exception {
        if (end == null) {
            return work.call();
        }
        transaction.begin();
        try {
            String result = work.call();
            if (end.equals("commit")) {
                transaction.commit();
            }
            return result;
        } finally {
            if (transaction.getStatus() != Status.STATUS_NO_TRANSACTION) {
                transaction.rollback();
            }
        }
    }

    private static String send(ConnectionFactory factory, HttpServletRequest request) throws Exception {
        String text = request.getParameter("text");
        Ledger.recordIfAsked(text);
        String user = request.getParameter("user");
        try (JMSContext jms = user == null
                ? factory.createContext()
                : factory.createContext(user, request.getParameter("password"))) {
            JMSProducer producer = jms.createProducer();
            if (request.getParameter("deadLetters") != null) {
                producer.setProperty("JMS_MSMQ_Journal", "DEADLETTER")
                        .setProperty("JMS_MSMQ_DeadLetterQueue", request.getParameter("deadLetters"))
                        .setTimeToLive(200);
            }
            producer.send(jms.createQueue("sent"), text);
        }
        return "done";
    }

    private static String receive(ConnectionFactory factory) throws JMSException {
        try (JMSContext jms = factory.createContext()) {
            return Relay.describe(jms.createConsumer(jms.createQueue("sent")).receive(PATIENCE_MS));
        }
    }

    private String publish(String text) throws NamingException {
        injected.createProducer().send(InitialContext.<Topic>doLookup("java:app/prices"), text);
        return "done";
    }

    private static String ask(ConnectionFactory factory) {
        try (JMSContext jms = factory.createContext()) {
            Queue replies = jms.createTemporaryQueue();
            jms.createProducer().setJMSReplyTo(replies).send(jms.createQueue("in"), "question");
            return jms.createConsumer(replies).receiveBody(String.class, PATIENCE_MS);
        }
    }

    private String keepConnection(ConnectionFactory factory) throws Exception {
        try (Connection connection = factory.createConnection()) {
            for (String end : List.of("commit", "rollback", "commit")) {
                within(end, () -> {
                    try (Session session = connection.createSession()) {
                        session.createProducer(session.createQueue("sent")).send(session.createTextMessage(end));
                    }
                    return "done";
                });
            }
        }
        return "done";
    }

    private String keepContext(ConnectionFactory factory) throws Exception {
        try (JMSContext jms = factory.createContext()) {
            Queue sent = jms.createQueue("sent");
            jms.createProducer().send(sent, "before");
            for (String end : List.of("commit", "rollback", "commit")) {
                within(end, () -> {
                    jms.createProducer().send(sent, end);
                    return "done";
                });
            }
            jms.createProducer().send(sent, "after");
        }
        return "done";
    }

    private String sendLate(ConnectionFactory factory) throws Exception {
        transaction.setTransactionTimeout(1);
        try {
            return within("commit", () -> {
                try (JMSContext jms = factory.createContext()) {
                    jms.createProducer().send(jms.createQueue("sent"), "early");
                    while (transaction.getStatus() == Status.STATUS_ACTIVE) {
                        Thread.sleep(100);
                    }
                    jms.createProducer().send(jms.createQueue("sent"), "late");
                }
                return "done";
            });
        } finally {
            transaction.setTransactionTimeout(0);
        }
    }
}
