package io.waybill.containers.bench;

import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Fills a queue, lets its bean loose, checks the result, and answers with the nanoseconds that the bean took. */
@WebServlet("/run")
@SuppressWarnings("BanJNDI")
public class Runner extends HttpServlet {
    private static final long serialVersionUID = 1L;
    private static final int BATCH = 1_000;
    private static final String BODY = "x".repeat(1_024);

    @Resource
    private transient UserTransaction transaction;

    @Inject
    private transient JMSContext jms;

    private interface Step {
        void take(int from, int to) throws Exception;
    }

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            String row = request.getParameter("row");
            response.getWriter()
                    .print(
                            row == null
                                    ? jms.getMetaData().getJMSProviderName()
                                    : run(row, Integer.parseInt(request.getParameter("messages"))));
        } catch (Exception failure) {
            throw new IOException(failure);
        }
    }

    private String run(String row, int messages) throws Exception {
        Trial trial = new Trial(messages);
        Trial.current = trial;
        Queue queue = InitialContext.doLookup("java:/jms/" + row);
        inBatches(
                messages,
                (from, to) -> IntStream.range(from, to)
                        .forEach(number -> jms.createProducer()
                                .setProperty("number", number)
                                .send(queue, BODY)));

        long startNs = System.nanoTime();
        trial.gate.countDown();
        boolean finished = trial.outstanding.await(2, TimeUnit.MINUTES);
        long elapsedNs = System.nanoTime() - startNs;

        if (!finished || trial.committed.size() != messages) {
            throw new IllegalStateException(trial.committed.size() + " of " + messages + " messages were committed.");
        } else if (row.equals("relay")) {
            inBatches(messages, this::takeRelayed);
        }
        return String.valueOf(elapsedNs);
    }

    private void takeRelayed(int from, int to) throws NamingException {
        try (JMSConsumer consumer = jms.createConsumer(InitialContext.<Queue>doLookup("java:/jms/relayed"))) {
            for (int number = from; number < to; number++) {
                if (!BODY.equals(consumer.receiveBody(String.class, 30_000))) {
                    throw new IllegalStateException("A relayed message is missing.");
                }
            }
        }
    }

    private void inBatches(int messages, Step step) throws Exception {
        for (int from = 0; from < messages; from += BATCH) {
            transaction.begin();
            step.take(from, Math.min(messages, from + BATCH));
            transaction.commit();
        }
    }
}
