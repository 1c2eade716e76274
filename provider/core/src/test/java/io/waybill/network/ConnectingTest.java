package io.waybill.network;

import static io.waybill.network.Rig.ask;
import static io.waybill.network.Rig.await;
import static io.waybill.network.Rig.call;
import static io.waybill.network.Rig.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameReader;
import io.waybill.network.wire.Samples;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.security.PasswordHash;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConnectingTest {
    private static final String LOCAL = "waybill://127.0.0.1:";

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void requestsOfEverySizeArriveWholeAndInOrderFromManyThreads() throws Exception {
        Channel channel = rig.connect(LOCAL + rig.port(""));
        IntFunction<byte[]> body = n -> {
            byte[] bytes = new byte[n % 50 == 7 ? Body.PIECE_BYTES - n : n * 13];
            Arrays.fill(bytes, (byte) n);
            return bytes;
        };
        IntStream.rangeClosed(1, 4).parallel().forEach(session -> {
            for (int n = 0; n < 200; n++) {
                Request send =
                        Samples.send(body.apply(n), false, n % 3 == 0 ? Request.Unit.LOCAL : Request.Unit.NONE, true);
                channel.send(session, send, n % 7 == 0 ? new CompletableFuture<>() : null);
            }
        });
        call(channel, 0, new Request.Sync());

        int[] next = new int[5];
        for (ScriptedEndpoint.Heard heard : rig.endpoint.heard) {
            if (heard.request() instanceof Request.Send send) {
                assertThat(Arrays.equals(send.body(), body.apply(next[heard.session()]++)))
                        .isTrue();
            }
        }
        assertThat(next).containsExactly(0, 200, 200, 200, 200);
    }

    @Test
    void anInterruptedSenderDoesNotCloseTheSocket() throws Exception {
        Channel channel = rig.connect(LOCAL + rig.port("") + "?reconnect=false");
        Thread.currentThread().interrupt();
        CompletableFuture<Reply> answer = ask(channel, 0, new Request.Sync());
        assertThat(Thread.interrupted()).isTrue();
        assertThat(answer.get()).isEqualTo(Reply.DONE);
    }

    @Test
    void whatWasSentBeforeClosingStillArrives() {
        Channel channel = rig.connect(LOCAL + rig.port(""));
        channel.send(0, new Request.Goodbye(), null);
        channel.close();
        await().until(() -> rig.endpoint.attached.get() == 0);
        assertThat(rig.endpoint.heardIn(0)).containsExactly("0 #1 Goodbye");
        assertThat(refusalOf(ask(channel, 0, new Request.Sync())).code())
                .isEqualTo(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE);
    }

    @Test
    void aRequestTooLongForAFrameIsRefusedAndTheConnectionSurvives() throws Exception {
        Channel channel = rig.connect(LOCAL + rig.port("") + "?reconnect=false");
        Request huge = new Request.Browse(Address.queue("q"), "x".repeat(3 << 20), 0);
        assertThat(refusalOf(ask(channel, 1, huge))).hasMessageContaining("does not fit in a frame");
        assertThat(call(channel, 1, new Request.Sync())).isEqualTo(Reply.DONE);
    }

    @Test
    void onlyTheRightPasswordConnects() {
        String url = LOCAL + rig.port("user.ann.password=secret") + "?user=ann&password=";
        Refusal wrong = rig.refusalToConnect(url + "guess");
        assertThat(wrong.code()).isEqualTo(ErrorCode.MQ_ERROR_ACCESS_DENIED);
        assertThat(wrong).hasMessageNotContaining("guess");
        assertThat(rig.endpoint.hellos).isEmpty();
        rig.connect(url + "secret");
        assertThat(rig.endpoint.hellos).extracting(Hello::user).containsExactly("ann");
    }

    @Test
    void requestsSentBehindAWrongPasswordNeverReachTheQueueManager() throws Exception {
        Wire wire = rig.keep(new Wire(rig.port("user.ann.password=secret"))).write(FrameReader.preamble());
        wire.write(
                new Frame.Open(UUID.randomUUID(), 0, 1_000, "ann", "guess"),
                new Frame.Call(0, 1, 1, new Request.Sync()));
        assertThat(wire.dismissal().code()).isEqualTo(ErrorCode.MQ_ERROR_ACCESS_DENIED);
        assertThat(rig.endpoint.heard).isEmpty();
    }

    @Test
    void requestsSentBehindASlowLoginWaitForIt() throws Exception {
        int port = rig.port("user.ann.password=" + PasswordHash.create("secret"));
        Wire ann = rig.keep(new Wire(port)).write(FrameReader.preamble());
        ann.write(
                new Frame.Open(UUID.randomUUID(), 0, 60_000, "ann", "secret"),
                new Frame.Call(0, 1, 5, new Request.Sync()));
        assertThat(ann.next()).isInstanceOf(Frame.Welcome.class);
        assertThat(ann.next()).isEqualTo(new Frame.Answer(5, Reply.DONE));
    }

    @Test
    void anAcknowledgmentThatWantsNoAnswerGoesEvenIfNothingFollowsIt() {
        Channel channel = rig.connect(LOCAL + rig.port("heartbeatTimeout=1h") + "?heartbeatTimeout=1h");
        for (int sent = 1; sent <= 2; sent++) {
            channel.send(1, new Request.Acknowledge(List.of(), 0), null);
            await().until(rig.endpoint.heard::size, Predicate.isEqual(sent));
        }
    }

    @Test
    void aConnectionPastTheLimitIsRefusedUntilAnotherCloses() {
        String url = LOCAL + rig.port("maxConnections=1");
        Channel first = rig.connect(url);
        assertThat(rig.refusalToConnect(url)).hasMessageContaining("'maxConnections'");
        first.close();
        await().until(() -> rig.endpoint.attached.get() == 0);
        rig.connect(url);
    }

    @Test
    void aClientWaitsForItsServerButNotForEver() throws Exception {
        Proxy proxy = rig.proxy(rig.port(""));
        proxy.shut();
        CompletableFuture<Channel> patient = CompletableFuture.supplyAsync(() -> rig.connect(proxy.url()));
        Refusal hasty = rig.refusalToConnect(proxy.url() + "?connectTimeout=200ms");
        assertThat(hasty.code()).isEqualTo(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE);
        assertThat(hasty).hasMessageContaining("127.0.0.1").hasMessageContaining("'connectTimeout'");
        proxy.reopen();
        assertThat(call(patient.get(), 0, new Request.Sync())).isEqualTo(Reply.DONE);
    }

    @Test
    void anAddressThatNeverAnswersIsPassedOver() throws Exception {
        ServerSocket mute = rig.keep(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        rig.connect(LOCAL + mute.getLocalPort() + ",127.0.0.1:" + rig.port("") + "?connectTimeout=3s");
        assertThat(rig.endpoint.hellos).extracting(Hello::epoch).containsExactly(0);
    }

    @Test
    void heartbeatsKeepAnIdleConnectionOpen() {
        rig.connect(LOCAL + rig.port("") + "?heartbeatTimeout=600ms&reconnect=false");
        await().during(Duration.ofMillis(1_500)).until(() -> rig.events.isEmpty() && rig.endpoint.attached.get() == 1);
    }

    @Test
    void bothEndsNoticeSilence() throws Exception {
        Proxy proxy = rig.proxy(rig.port(""));
        rig.connect(proxy.url() + "?heartbeatTimeout=500ms&reconnect=false");
        proxy.fallSilent();
        assertThat(((Event.Lost) rig.nextEvent()).why()).hasMessageContaining("'heartbeatTimeout'");
        await().until(() -> rig.endpoint.attached.get() == 0);
    }

    @Test
    void aServerStopsReadingWhileTooMuchIsUnanswered() throws Exception {
        rig.endpoint.script = call -> null;
        Channel channel = rig.connect(LOCAL + rig.port(""));
        Request megabyte = Samples.send(new byte[Body.PIECE_BYTES], false, Request.Unit.NONE, true);
        for (int n = 0; n < 30; n++) {
            channel.send(1, megabyte, null);
        }
        CompletableFuture<Reply> last = ask(channel, 1, new Request.Sync());
        await().during(Duration.ofMillis(300)).until(() -> rig.endpoint.heard.size() == 8);

        rig.endpoint.script = call -> Reply.DONE;
        rig.endpoint.heard.forEach(call -> call.answer().complete(Reply.DONE));
        assertThat(last.get()).isEqualTo(Reply.DONE);
        assertThat(rig.endpoint.heard).hasSize(31);
    }

    @Test
    void aPortInUseIsNamed() {
        int port = rig.port("");
        assertThatThrownBy(() -> rig.listen("listen=" + port))
                .hasMessageContaining("Cannot listen on 127.0.0.1:" + port);
    }

    @Test
    void noNetworkThreadKeepsTheJvmAlive() {
        rig.connect(LOCAL + rig.port("user.ann.password=a") + "?user=ann&password=a");
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("waybill-"))
                .isNotEmpty()
                .allMatch(Thread::isDaemon);
    }
}
