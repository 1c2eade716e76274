package io.waybill.network;

import static io.waybill.network.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.error.ErrorCode;
import io.waybill.message.Address;
import io.waybill.message.Head;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameReader;
import io.waybill.network.wire.Samples;
import io.waybill.protocol.Event;
import io.waybill.protocol.LinkFrame;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Each bad client costs its own connection, while a good one that may not reconnect goes on, in a heap of 128 MB. */
class BadClientTest {
    private static final Frame OPEN_SESSION = new Frame.Call(1, 0, 0, new Request.OpenSession());

    private static ServerProcess server;
    private static WaybillConnectionFactory factory;
    private static JMSContext bystander;

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        server = new ServerProcess(directory, "loginTimeout=2s&heartbeatTimeout=4s&name=hq&peer.shop.roles=");
        factory = new WaybillConnectionFactory("waybill://127.0.0.1:" + server.port() + "?reconnect=false");
        bystander = factory.createContext();
    }

    @AfterEach
    void theGoodClientIsUnharmed() {
        assertThat(server.isAlive()).isTrue();
        String text = "good".repeat(10_000);
        bystander.createProducer().send(bystander.createQueue("good"), text);
        try (JMSConsumer consumer = bystander.createConsumer(bystander.createQueue("good"))) {
            assertThat(consumer.receiveBody(String.class, 20_000)).isEqualTo(text);
        }
    }

    @AfterAll
    static void stop() {
        factory.close();
        server.close();
    }

    @Test
    void anotherProtocolIsTurnedAway() throws IOException {
        Wire wire = stranger().write("GET / HTTP/1.1\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
        assertThat(wire.dismissal()).hasMessageContaining("does not speak Waybill's protocol");
    }

    @Test
    void aRequestBeforeTheGreetingIsRefused() throws IOException {
        assertThat(stranger().write(FrameReader.preamble()).write(OPEN_SESSION).dismissal())
                .hasMessageContaining("greeting");
    }

    @Test
    void anOversizedFrameIsRefusedBeforeItsBytesCome() throws IOException {
        assertThat(stranger().write(FrameReader.preamble()).write(header(5_000)).dismissal())
                .hasMessageContaining("longer than 4096");
        assertThat(guest().write(header(Integer.MAX_VALUE)).dismissal()).hasMessageContaining("longer than");
    }

    @Test
    void aFrameThatOnlyAServerSendsIsRefused() throws IOException {
        assertThat(guest().write(new Frame.Answer(1, Reply.DONE)).dismissal().code())
                .isEqualTo(ErrorCode.MALFORMED);
    }

    @Test
    void aMessageThatNoReceiverCouldReadIsRefused() throws IOException {
        byte[] head = Samples.head(Address.queue("good"), true).bytes();
        Head cutShort = Head.wrap(Arrays.copyOf(head, head.length - 1));
        Request send = new Request.Send(Address.queue("good"), cutShort, new byte[0], 0, Request.Unit.NONE, false);
        assertThat(guest().write(OPEN_SESSION, new Frame.Call(1, 0, 1, send))
                        .dismissal()
                        .code())
                .isEqualTo(ErrorCode.MALFORMED);
    }

    @Test
    void aPeerThatSendsAndNeverReadsLosesItsLink() throws Exception {
        LinkFrame greeting = new LinkFrame.Greeting(
                "shop", UUID.randomUUID(), UUID.randomUUID(), LinkFrame.Standing.NONE, 1, List.of());
        Frame[] batches = new Frame[5_000];
        Arrays.fill(batches, new Frame.Link(new LinkFrame.Batch(0, 0, 0, List.of(), false)));
        byte[] flood = Samples.bytes(batches);
        Wire wire = stranger().write(FrameReader.preamble()).write(new Frame.OpenLink(60_000, "shop", ""));
        wire.next();
        wire.write(new Frame.Link(greeting)).next();

        assertThatThrownBy(() -> {
                    for (int round = 0; round < 1_000; round++) {
                        wire.write(flood);
                    }
                })
                .isInstanceOf(IOException.class);
        try (Admin admin = factory.admin()) {
            Awaitility.await()
                    .atMost(Duration.ofSeconds(30))
                    .untilAsserted(() ->
                            assertThat(admin.links().peers().get(0).lastError()).contains("does not read"));
        }
    }

    @Test
    void wellFormedNonsenseIsAnswered() throws IOException {
        for (int seed = 0; seed < 100; seed++) {
            List<Request> requests = new ArrayList<>(new Samples(seed).requests());
            Collections.shuffle(requests, new Random(seed));
            requests.removeIf(request -> request instanceof Request.Goodbye || request instanceof Request.CloseSession);
            try (Wire wire = Wire.greeted(server.port()).write(OPEN_SESSION)) {
                for (Request request : requests) {
                    wire.write(new Frame.Call(1, 0, 0, request));
                }
                wire.write(new Frame.Call(1, 0, 7, new Request.Sync()));
                Frame next = wire.next();
                // The requests may open a consumer, and then delete its queue.
                while (next instanceof Frame.Notice notice && notice.event() instanceof Event.ConsumerEnded) {
                    next = wire.next();
                }
                assertThat(next).isEqualTo(new Frame.Answer(7, Reply.DONE));
            }
        }
    }

    @Test
    void clientsThatNeverSpeakAreDroppedAndKeepNobodyOut() throws IOException {
        List<Wire> mute = new ArrayList<>();
        for (int n = 0; n < 700; n++) {
            mute.add(stranger());
        }
        factory.createContext().close();
        assertThat(mute.get(699).dismissal()).hasMessageContaining("'loginTimeout'");
    }

    @Test
    void clientsThatStallInLargeFramesTieUpLittleMemory() throws IOException {
        List<Wire> stalled = new ArrayList<>();
        for (int n = 0; n < 200; n++) {
            stalled.add(guest().write(header(2 << 20)).write(new byte[1_000]));
        }
        theGoodClientIsUnharmed();
        assertThat(stalled.get(0).dismissal()).hasMessageContaining("stalled in a large frame");
    }

    @Test
    void clientsThatAskAndNeverReadAreDropped() throws Exception {
        for (int n = 0; n < 4; n++) {
            bystander.createProducer().send(bystander.createQueue("pages"), new byte[300_000]);
        }
        List<Request> greedy =
                List.of(new Request.Browse(Address.queue("pages"), null, 0), new Request.ListQueues("x".repeat(100)));
        List<Thread> writers = new ArrayList<>();
        for (int n = 0; n < 6; n++) {
            Frame[] calls = new Frame[500];
            Arrays.fill(calls, new Frame.Call(1, 0, 1, greedy.get(n % 2)));
            writers.add(repeatUntilDropped(guest().write(OPEN_SESSION), Samples.bytes(calls)));
        }
        theGoodClientIsUnharmed();
        await().until(() -> writers.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void aConsumerThatNeverReadsIsDroppedAndItsMessagesReturn() throws Exception {
        Wire deaf = guest().write(OPEN_SESSION);
        for (int consumer = 1; consumer <= 200; consumer++) {
            deaf.write(
                    new Frame.Call(
                            1, 0, 0, new Request.OpenConsumer(consumer, Address.queue("unread"), null, null, 1_000)),
                    new Frame.Call(1, 0, 0, new Request.Flow(consumer, 0, 0, false)));
        }
        for (int n = 0; n < 200; n++) {
            bystander.createProducer().send(bystander.createQueue("unread"), new byte[900_000]);
        }
        try (JMSConsumer consumer = bystander.createConsumer(bystander.createQueue("unread"))) {
            for (int n = 0; n < 200; n++) {
                assertThat(consumer.receive(30_000)).isNotNull();
            }
        }
    }

    private static Thread repeatUntilDropped(Wire wire, byte[] bytes) {
        Thread writer = new Thread(() -> {
            try {
                while (true) {
                    wire.write(bytes);
                }
            } catch (IOException dropped) {
                // The end of this thread is what the test waits for.
            }
        });
        writer.start();
        return writer;
    }

    private static byte[] header(int length) {
        byte[] send = Samples.bytes(new Frame.Call(1, 0, 0, Samples.send(new byte[0], false, Request.Unit.NONE, true)));
        return ByteBuffer.allocate(5).putInt(length).put(send[4]).array();
    }

    private Wire stranger() throws IOException {
        return rig.keep(new Wire(server.port()));
    }

    private Wire guest() throws IOException {
        return rig.keep(Wire.greeted(server.port()));
    }
}
