package io.waybill.network;

import static io.waybill.network.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three kinds of sender fill one queue and a transaction moves its messages to another, while everything fails. */
class KilledServerTest {
    private static final List<String> SENDERS = List.of("blocking", "async", "transacted");
    private static final int ROUNDS = Integer.getInteger("rounds", 3);

    @RegisterExtension
    final Rig rig = new Rig();

    private final Map<String, AtomicInteger> confirmed = new ConcurrentHashMap<>();
    private final AtomicInteger moved = new AtomicInteger();
    private final List<Future<?>> workers = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile boolean sending = true;
    private volatile boolean moving = true;

    @AfterEach
    void stop() {
        sending = false;
        moving = false;
        threads.shutdown();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4})
    void whatWasConfirmedArrivesOnceAndInOrder(int ownSockets, @TempDir Path directory) throws Exception {
        ServerProcess server =
                rig.keep(new ServerProcess(directory, "queue.in.maxDeliveries=0&queue.in.immediateDeliveries=1000"));
        Proxy proxy = rig.proxy(server.port());
        WaybillConnectionFactory factory =
                rig.keep(new WaybillConnectionFactory(proxy.url() + "?heartbeatTimeout=1s&ownSockets=" + ownSockets));
        SENDERS.forEach(sender -> confirmed.put(sender, new AtomicInteger()));
        workers.add(threads.submit(() -> sendBlocking(factory)));
        workers.add(threads.submit(() -> sendAsync(factory)));
        workers.add(threads.submit(() -> sendTransacted(factory)));
        Future<?> mover = threads.submit(() -> move(factory));

        for (int round = 0; round < ROUNDS; round++) {
            awaitProgress(mover);
            server.close();
            server = rig.keep(
                    new ServerProcess(directory, "queue.in.maxDeliveries=0&queue.in.immediateDeliveries=1000"));
            proxy.pointAt(server.port());
            awaitProgress(mover);
            if (round % 3 == 0) {
                proxy.fallSilent();
            } else {
                proxy.cut();
            }
        }
        sending = false;
        for (Future<?> worker : workers) {
            worker.get();
        }
        int total = confirmed.values().stream().mapToInt(AtomicInteger::get).sum();
        await().until(() -> moved.get() >= total || mover.isDone());
        moving = false;
        mover.get();

        assertThat(Site.texts(factory, "in")).isEmpty();
        List<String> arrived = Site.texts(factory, "out");
        confirmed.forEach((sender, count) -> assertThat(
                        arrived.stream().filter(text -> text.startsWith(sender)).toList())
                .isEqualTo(IntStream.range(0, count.get())
                        .mapToObj(n -> sender + n)
                        .toList()));
    }

    private void awaitProgress(Future<?> mover) throws Exception {
        for (AtomicInteger count :
                Stream.concat(confirmed.values().stream(), Stream.of(moved)).toList()) {
            int target = count.get() + 100;
            await().until(() ->
                    count.get() > target || mover.isDone() || workers.stream().anyMatch(Future::isDone));
        }
    }

    private void sendBlocking(WaybillConnectionFactory factory) {
        try (JMSContext context = factory.createContext()) {
            for (AtomicInteger count = confirmed.get("blocking"); sending; count.incrementAndGet()) {
                context.createProducer().send(context.createQueue("in"), "blocking" + count);
            }
        }
    }

    private Void sendAsync(WaybillConnectionFactory factory) throws InterruptedException {
        Semaphore window = new Semaphore(20);
        List<Exception> failures = new CopyOnWriteArrayList<>();
        try (JMSContext context = factory.createContext()) {
            JMSProducer producer = context.createProducer().setAsync(new CompletionListener() {
                @Override
                public void onCompletion(Message message) {
                    confirmed.get("async").incrementAndGet();
                    window.release();
                }

                @Override
                public void onException(Message message, Exception failure) {
                    failures.add(failure);
                    window.release();
                }
            });
            for (int n = 0; sending; n++) {
                window.acquire();
                producer.send(context.createQueue("in"), "async" + n);
            }
            window.acquire(20);
        }
        assertThat(failures).isEmpty();
        return null;
    }

    private void sendTransacted(WaybillConnectionFactory factory) {
        AtomicInteger count = confirmed.get("transacted");
        try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            while (sending) {
                for (int n = 0; n < 5; n++) {
                    context.createProducer().send(context.createQueue("in"), "transacted" + (count.get() + n));
                }
                count.addAndGet(commits(context) ? 5 : 0);
            }
        }
    }

    private Void move(WaybillConnectionFactory factory) throws JMSException {
        try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            JMSConsumer consumer = context.createConsumer(context.createQueue("in"));
            while (moving) {
                int count = 0;
                for (Message message; count < 50 && (message = consumer.receive(10)) != null; count++) {
                    context.createProducer().send(context.createQueue("out"), message.getBody(String.class));
                }
                moved.addAndGet(commits(context) ? count : 0);
            }
        }
        return null;
    }

    private static boolean commits(JMSContext context) {
        try {
            context.commit();
            return true;
        } catch (TransactionRolledBackRuntimeException rolledBack) {
            return false;
        }
    }
}
