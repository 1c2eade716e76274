package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.DataDirectories;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.io.TempDir;

class BackupTest extends Behaviour {
    private static final int TOKENS = 300;

    @TempDir
    Path elsewhere;

    private byte[] backup() throws JMSException, IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertThat(admin().backup(out)).isEqualTo(out.size());
        return out.toByteArray();
    }

    private WaybillConnectionFactory restore(byte[] backup) throws IOException {
        Path data = Files.createTempDirectory(elsewhere, "restored");
        DataDirectories.restore(new ByteArrayInputStream(backup), data);
        assertThat(DataDirectories.check(data).damage()).isEmpty();
        return new WaybillConnectionFactory("waybill:file:" + data);
    }

    private static List<Message> drain(WaybillConnectionFactory factory, String queue) throws JMSException {
        try (Connection connection = started(factory.createConnection())) {
            Session session = connection.createSession(Session.DUPS_OK_ACKNOWLEDGE);
            return drain(session.createConsumer(session.createQueue(queue)));
        }
    }

    /** Each transaction moves a token, and writes that it did in a log: so a torn copy has a wrong count somewhere. */
    private Callable<Void> mover(String from, String to, AtomicBoolean going, AtomicLong moves) throws JMSException {
        Session session = connect().createSession(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = session.createConsumer(queue(from));
        MessageProducer producer = session.createProducer(null);
        return () -> {
            while (going.get()) {
                Message token = consumer.receive(20);
                if (token != null) {
                    producer.send(session.createQueue(to), token);
                    producer.send(session.createQueue("moves." + to), session.createTextMessage("moved"));
                    session.commit();
                    moves.incrementAndGet();
                }
            }
            return null;
        };
    }

    @Everywhere
    void aBackupTakenUnderLoadHasEachTransactionWholeOrNotAtAll() throws Exception {
        start("memoryLimit=4MiB");
        List<String> tokens = numbers(TOKENS).stream()
                .map(number -> number + "x".repeat(number.equals("7") ? 1_200_000 : 5_000))
                .toList();
        send("left", tokens);
        AtomicBoolean going = new AtomicBoolean(true);
        AtomicLong moves = new AtomicLong();
        ExecutorService threads = Executors.newFixedThreadPool(2);
        List<Future<Void>> movers = List.of(
                threads.submit(mover("left", "right", going, moves)),
                threads.submit(mover("right", "left", going, moves)));
        threads.shutdown();
        Awaitility.await().atMost(Duration.ofMillis(PATIENCE_MS)).until(() -> moves.get() > 20);
        long confirmed = moves.get();
        ByteArrayOutputStream slow = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                super.write(bytes, offset, length);
                long before = moves.get();
                Awaitility.await()
                        .pollInterval(Duration.ofMillis(5))
                        .atMost(Duration.ofMillis(PATIENCE_MS))
                        .until(() -> moves.get() > before + 40);
            }
        };
        admin().backup(slow);
        going.set(false);
        for (Future<Void> mover : movers) {
            mover.get();
        }
        try (WaybillConnectionFactory restored = restore(slow.toByteArray())) {
            List<Message> all = new ArrayList<>(drain(restored, "right"));
            int rightwards = drain(restored, "moves.right").size();
            int leftwards = drain(restored, "moves.left").size();
            assertThat(all).hasSize(rightwards - leftwards);
            assertThat((long) rightwards + leftwards).isBetween(confirmed, moves.get() - 100);
            all.addAll(drain(restored, "left"));
            assertThat(texts(all).stream().map(String::hashCode))
                    .containsExactlyInAnyOrderElementsOf(
                            tokens.stream().map(String::hashCode).toList());
        }
    }

    @Everywhere
    void aBackupHasPreparedBranchesAndFlagsWhatConsumersHeldButHasNothingUncommitted() throws Exception {
        send("orders", "held");
        next(session(Session.CLIENT_ACKNOWLEDGE).createConsumer(queue("orders")));
        transacted().createProducer(queue("orders")).send(session().createTextMessage("uncommitted"));
        session()
                .createProducer(queue("orders"))
                .send(session().createTextMessage("express"), DeliveryMode.NON_PERSISTENT, 4, 0);
        XASession xa = xaSession();
        Xid xid = xid(1);
        xa.getXAResource().start(xid, XAResource.TMNOFLAGS);
        xa.createProducer(queue("orders")).send(xa.createTextMessage("prepared"));
        xa.getXAResource().end(xid, XAResource.TMSUCCESS);
        xa.getXAResource().prepare(xid);
        try (WaybillConnectionFactory restored = restore(backup());
                XAConnection connection = restored.createXAConnection()) {
            connection.createXASession().getXAResource().commit(xid, false);
            List<Message> orders = drain(restored, "orders");
            assertThat(texts(orders)).containsExactly("held", "prepared");
            assertThat(orders.get(0).getJMSRedelivered()).isTrue();
        }
    }

    @Everywhere
    void aBackupWhoseOutputFailsIsEndedAndAudited() throws Exception {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        for (int attempt = 0; attempt < 6; attempt++) {
            assertThatThrownBy(() -> admin().backup(closed)).isInstanceOf(IOException.class);
        }
        assertThat(backup()).isNotEmpty();
        assertThat(admin().auditLog())
                .hasSize(7)
                .allMatch(entry -> entry.action().equals("backup"));
    }

    @Everywhere
    void aFifthBackupAtOnceIsRefused() throws Exception {
        assertThatThrownBy(() -> nest(5)).hasMessageContaining("4 backups are running");
        nest(4);
    }

    private void nest(int depth) throws JMSException, IOException {
        admin().backup(new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                if (size() == 0 && depth > 1) {
                    assertThatCode(() -> nest(depth - 1)).doesNotThrowAnyException();
                }
                super.write(bytes, offset, length);
            }
        });
    }
}
