package io.waybill.network;

import static io.waybill.network.Rig.await;
import static io.waybill.network.Rig.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.network.client.NetworkConnector;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameReader;
import io.waybill.network.wire.Samples;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

class SharedSocketTest {
    private static final String LOCAL = "waybill://127.0.0.1:";
    private static final Frame SYNC = new Frame.Call(0, 0, 7, new Request.Sync());

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void connectionsPastTheFirstFourShareSocketsOfSixtyFour() throws Exception {
        Proxy proxy = rig.proxy(rig.port(""));
        NetworkConnector connector = connector(proxy.url());
        List<Channel> channels = new ArrayList<>();
        for (int n = 0; n < 4 + 64; n++) {
            channels.add(connect(connector));
        }
        // Each event loop has sockets of its own.
        assertThat(proxy.sockets()).isBetween(5, 8);
        for (int n = 0; n < 4 * 64; n++) {
            channels.add(connect(connector));
        }
        assertThat(proxy.sockets()).isBetween(9, 12);

        for (Channel channel : channels) {
            assertThat(call(channel, 0, new Request.Sync())).isEqualTo(Reply.DONE);
        }
        assertThat(rig.endpoint.attached.get()).isEqualTo(channels.size());
        channels.forEach(Channel::close);
        await().until(() -> proxy.sockets() == 0 && rig.endpoint.attached.get() == 0);
    }

    @Test
    void eachConnectionLogsInByItself() throws Exception {
        int port = rig.port("user.ann.password=a&user.bob.password=b");
        NetworkConnector connector = connector(LOCAL + port + "?ownSockets=0&reconnect=false");
        List<Channel> good = new ArrayList<>();
        for (int n = 0; n < 4; n++) {
            good.add(connector.connect("ann", "a", rig.events::add));
        }

        assertThatThrownBy(() -> connector.connect("bob", "a", rig.events::add))
                .isInstanceOfSatisfying(
                        Refusal.class, why -> assertThat(why.code()).isEqualTo(ErrorCode.MQ_ERROR_ACCESS_DENIED));
        good.add(connector.connect("bob", "b", rig.events::add));

        for (Channel channel : good) {
            assertThat(call(channel, 0, new Request.Sync())).isEqualTo(Reply.DONE);
        }
        assertThat(rig.endpoint.hellos).extracting(Hello::user).containsExactly("ann", "ann", "ann", "ann", "bob");
    }

    @Test
    void aRefusedLoginDoesNotFailThoseThatJoinItsSocketMeanwhile() {
        int port = rig.port("user.ann.password=a");
        NetworkConnector connector = connector(LOCAL + port + "?ownSockets=0&reconnect=false");
        CompletableFuture<Void> guessing = CompletableFuture.runAsync(() -> {
            for (int n = 0; n < 200; n++) {
                assertThatThrownBy(() -> connector.connect(null, null, event -> {}))
                        .isInstanceOf(Refusal.class);
            }
        });
        int admitted = 0;
        for (; !guessing.isDone(); admitted++) {
            connector.connect("ann", "a", event -> {}).close();
        }

        guessing.join();
        assertThat(rig.endpoint.hellos).hasSize(admitted);
    }

    @Test
    void sharersCountAgainstTheLimitOnConnections() {
        NetworkConnector connector = connector(LOCAL + rig.port("maxConnections=2") + "?ownSockets=0");
        Channel first = connect(connector);
        connect(connector);

        assertThatThrownBy(() -> connect(connector)).hasMessageContaining("'maxConnections'");
        first.close();
        await().until(() -> rig.endpoint.attached.get() == 1);
        connect(connector);
    }

    @Test
    void afterACutAllReturnAndShareAgain() throws Exception {
        Proxy proxy = rig.proxy(rig.port(""));
        NetworkConnector connector = connector(proxy.url() + "?ownSockets=0");
        List<Channel> channels =
                Stream.generate(() -> connect(connector)).limit(20).toList();

        proxy.cut();

        await().until(() -> rig.events.size() == 20);
        assertThat(rig.events).containsOnly(new Event.Restored());

        for (Channel channel : channels) {
            assertThat(call(channel, 0, new Request.Sync())).isEqualTo(Reply.DONE);
        }
        assertThat(rig.endpoint.hellos).filteredOn(hello -> hello.epoch() > 0).hasSize(20);
        assertThat(proxy.sockets()).isBetween(1, 4);
    }

    @Test
    void aLaneThatHasNotLoggedInGetsNothingFromOneThatHas() throws IOException {
        Wire wire = withOneLane();

        wire.write(new Frame.Lane(2), SYNC);

        assertThat(wire.next()).isEqualTo(new Frame.Lane(2));
        assertThat(wire.dismissal()).hasMessageContaining("greeting");
        assertThat(wire.next()).isEqualTo(new Frame.HangUp());
        assertThat(rig.endpoint.heard).isEmpty();
        assertFirstLaneAnswers(wire);
    }

    @Test
    void aLargeFrameBeforeItsLanesGreetingIsPassedOver() throws IOException {
        Wire wire = withOneLane();
        Frame large = new Frame.Call(1, 0, 0, Samples.send(new byte[500_000], false, Request.Unit.NONE, true));

        wire.write(new Frame.Lane(2), large, large);

        assertThat(wire.next()).isEqualTo(new Frame.Lane(2));
        assertThat(wire.dismissal()).hasMessageContaining("longer than 4096");
        assertThat(wire.next()).isEqualTo(new Frame.HangUp());
        assertFirstLaneAnswers(wire);
    }

    @Test
    void aLaneThatEndsWhileItHoldsUpTheSocketLetsTheOthersGoOn() throws Exception {
        rig.endpoint.script = call -> call.request() instanceof Request.Sync ? Reply.DONE : null;
        Wire wire = withOneLane();
        wire.write(new Frame.Lane(2), greeting());
        assertThat(wire.next()).isEqualTo(new Frame.Lane(2));
        assertThat(wire.next()).isInstanceOf(Frame.Welcome.class);
        Frame megabyte =
                new Frame.Call(1, 0, 1, Samples.send(new byte[Body.PIECE_BYTES], false, Request.Unit.NONE, true));
        FutureTask<Wire> flood = new FutureTask<>(
                () -> wire.write(Collections.nCopies(12, megabyte).toArray(Frame[]::new)));
        new Thread(flood).start();
        await().until(() -> rig.endpoint.heard.size() == 8);

        rig.endpoint.events.accept(new Event.Lost(new Refusal(ErrorCode.ILLEGAL_STATE, "Go.")));

        assertThat(wire.dismissal()).hasMessage("Go.");
        assertThat(wire.next()).isEqualTo(new Frame.HangUp());
        assertFirstLaneAnswers(flood.get());
    }

    @Test
    void aClientThatBeginsLanesAndNeverLogsInLosesItsSocket() throws IOException {
        Wire wire = withOneLane();

        wire.write(LongStream.rangeClosed(2, 258).mapToObj(Frame.Lane::new).toArray(Frame[]::new));

        await().until(() -> rig.endpoint.attached.get() == 0);
    }

    @Test
    void newLanesDoNotExtendTheTimeToLogIn() throws IOException {
        Wire wire = rig.keep(new Wire(rig.port("loginTimeout=300ms"))).write(FrameReader.preamble());
        AtomicLong lane = new AtomicLong();

        await().pollInterval(Duration.ofMillis(50))
                .untilAsserted(() -> assertThatThrownBy(() -> wire.write(new Frame.Lane(lane.incrementAndGet())))
                        .isInstanceOf(IOException.class));

        assertThat(lane.get()).isLessThan(200);
    }

    @Test
    void aCallDoesNotWaitForWhatAnotherLaneHasNotRead() throws Exception {
        int pieces = 60;
        Wire wire = withOneLane();
        wire.write(new Frame.Lane(2), greeting());
        assertThat(wire.next()).isEqualTo(new Frame.Lane(2));
        assertThat(wire.next()).isInstanceOf(Frame.Welcome.class);
        Head head = Samples.head(Address.queue("q"), false);
        Envelope megabyte = new Envelope(head, Body.inline(new byte[Body.PIECE_BYTES]), null, null, UUID.randomUUID());
        for (int tag = 0; tag < pieces; tag++) {
            rig.endpoint.events.accept(new Event.Delivery(1, 0, tag, megabyte, 1, 0, false, false));
        }
        assertThat(wire.next()).isInstanceOf(Frame.Notice.class);

        wire.write(new Frame.Call(0, 0, 8, new Request.Sync()), new Frame.Lane(1), SYNC);
        await().until(() -> !rig.endpoint.heard.isEmpty());

        List<Frame> rest = new ArrayList<>();
        while (rest.size() < pieces + 3) {
            rest.add(wire.next());
        }
        assertThat(rest.indexOf(new Frame.Answer(7, Reply.DONE))).isBetween(1, pieces / 2);
        assertThat(rest.indexOf(new Frame.Answer(8, Reply.DONE))).isEqualTo(pieces + 2);
    }

    @Test
    @Timeout(value = 15, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // Heartbeats would keep the read waiting.
    void aLaneGetsBackTheMemoryOfEachLargeReplyThatIsWritten() throws Exception {
        rig.endpoint.script = call -> new Reply.Queues(List.of());
        Wire wire = withOneLane();

        // Each is charged a mebibyte, and a connection may hold eight.
        for (int ticket = 1; ticket <= 100; ticket++) {
            wire.write(new Frame.Call(0, 0, ticket, new Request.ListQueues(null)));
            assertThat(wire.next()).isEqualTo(new Frame.Answer(ticket, new Reply.Queues(List.of())));
        }
    }

    @Test
    void sharersLeaveADeadAddressTogether() throws Exception {
        ServerSocket dead = rig.keep(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        NetworkConnector connector = connector(
                LOCAL + dead.getLocalPort() + ",127.0.0.1:" + rig.port("") + "?ownSockets=0&connectTimeout=5m");
        List<Thread> callers = Stream.generate(() -> new Thread(() -> connect(connector)))
                .limit(20)
                .toList();
        callers.forEach(Thread::start);
        await().until(() -> callers.stream().allMatch(caller -> caller.getState() == Thread.State.WAITING));

        // Each event loop has a socket there. A connection that tried again would make another.
        dead.setSoTimeout(500);
        int sockets = 0;
        for (; rig.endpoint.attached.get() < callers.size() && sockets < callers.size(); ) {
            try (Socket socket = dead.accept()) {
                socket.getInputStream().read();
                sockets++;
            } catch (SocketTimeoutException noMore) {
                // They are on their way to the other address.
            }
        }

        assertThat(sockets).isLessThan(8);
    }

    private Wire withOneLane() throws IOException {
        Wire wire = rig.keep(new Wire(rig.port(""))).write(FrameReader.preamble());
        wire.write(new Frame.Lane(1), greeting());
        assertThat(wire.next()).isEqualTo(new Frame.Lane(1));
        assertThat(wire.next()).isInstanceOf(Frame.Welcome.class);
        return wire;
    }

    private static void assertFirstLaneAnswers(Wire wire) throws IOException {
        wire.write(new Frame.Lane(1), SYNC);
        assertThat(wire.next()).isEqualTo(new Frame.Lane(1));
        assertThat(wire.next()).isEqualTo(new Frame.Answer(7, Reply.DONE));
    }

    private static Frame greeting() {
        return new Frame.Open(UUID.randomUUID(), 0, 60_000, null, null);
    }

    private NetworkConnector connector(String url) {
        return rig.keep(new NetworkConnector(WaybillUrl.parse(url)));
    }

    private Channel connect(NetworkConnector connector) {
        return connector.connect(null, null, rig.events::add);
    }
}
