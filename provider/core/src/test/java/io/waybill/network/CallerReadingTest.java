package io.waybill.network;

import static io.waybill.network.Rig.ask;
import static io.waybill.network.Rig.await;
import static io.waybill.network.Rig.call;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Address;
import io.waybill.network.client.NetworkConnector;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Event;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CallerReadingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final BlockingQueue<Thread> hearers = new LinkedBlockingQueue<>();
    private Proxy proxy;

    @Test
    void anEventIsHeardAfterTheCallersHaveStoppedComing() throws Exception {
        Channel channel = connect("");
        readAnAnswerOnThisThread(channel);

        rig.endpoint.events.accept(new Event.Recall(3));

        assertThat(rig.nextEvent()).isEqualTo(new Event.Recall(3));
        assertThat(hearers.poll()).isNotEqualTo(Thread.currentThread());
    }

    @Test
    void nobodyGetsATurnWhileAnotherSleeps() throws Exception {
        Channel channel = connect("");
        readAnAnswerOnThisThread(channel);

        channel.countSleepers(1);

        for (int n = 0; n < 100; n++) {
            assertThat(channel.takeTurn()).isNull();
            assertThat(call(channel, 0, new Request.Sync())).isEqualTo(Reply.DONE);
        }
    }

    @Test
    void aCutDuringATurnIsRepairedAndTurnsResume() throws Exception {
        Channel channel = connect("");
        Channel.Turn turn = awaitTurn(channel);
        proxy.loseReply(request -> true);
        CompletableFuture<Reply> answer = ask(channel, 0, new Request.CheckDestination(Address.queue("q")));

        turn.readUntil(answer::isDone, Long.MAX_VALUE);

        assertThat(answer.get()).isEqualTo(Reply.DONE);
        assertThat(rig.nextEvent()).isEqualTo(new Event.Restored());
        readAnAnswerOnThisThread(channel);
    }

    @Test
    void aDismissalThatACallerReadsKeepsItsReason() throws Exception {
        Channel channel = connect("");
        Channel.Turn turn = awaitTurn(channel);
        rig.endpoint.events.accept(new Event.Lost(new Refusal(ErrorCode.MQ_ERROR_ACCESS_DENIED, "Go.")));
        await().until(() -> proxy.sockets() == 0);

        turn.readUntil(() -> false, Long.MAX_VALUE);

        assertThat(((Event.Lost) rig.nextEvent()).why()).hasMessageContaining("Go.");
    }

    @Test
    void anInterruptEndsTheTurnAndNotTheSocket() throws Exception {
        Channel channel = connect("?reconnect=false");
        Channel.Turn turn = awaitTurn(channel);

        Thread.currentThread().interrupt();
        turn.readUntil(() -> false, Long.MAX_VALUE);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(call(channel, 0, new Request.Sync())).isEqualTo(Reply.DONE);
    }

    private Channel connect(String settings) throws IOException {
        proxy = rig.proxy(rig.port(""));
        return rig.keep(new NetworkConnector(WaybillUrl.parse(proxy.url() + settings)))
                .connect(null, null, event -> {
                    hearers.add(Thread.currentThread());
                    rig.events.add(event);
                });
    }

    private static Channel.Turn awaitTurn(Channel channel) {
        return await().pollInSameThread().pollInterval(Duration.ofNanos(1)).until(channel::takeTurn, Objects::nonNull);
    }

    /** A slow answer is left to the event loop, so it may take several tries. */
    private static void readAnAnswerOnThisThread(Channel channel) {
        await().pollInSameThread().until(() -> {
            Channel.Turn turn = awaitTurn(channel);
            CompletableFuture<Reply> answer = ask(channel, 0, new Request.Sync());
            CompletableFuture<Thread> hearer = answer.thenApply(reply -> Thread.currentThread());
            assertThat(answer).isNotDone();
            turn.readUntil(answer::isDone, Long.MAX_VALUE);
            return hearer.get().equals(Thread.currentThread());
        });
    }
}
