package io.waybill.network;

import static io.waybill.network.Rig.ask;
import static io.waybill.network.Rig.await;
import static io.waybill.network.Rig.call;
import static io.waybill.network.Rig.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Address;
import io.waybill.network.wire.Samples;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a channel says to its queue manager after a reconnection. */
class RepeatingTest {
    private static final Request PERSISTENT = Samples.send(new byte[1], true, Request.Unit.NONE, false);
    private static final Request STREAMED = Samples.send(new byte[1], false, Request.Unit.NONE, true);
    private static final Request TRANSACTED = Samples.send(new byte[1], true, Request.Unit.LOCAL, true);

    @RegisterExtension
    final Rig rig = new Rig();

    private final ScriptedEndpoint endpoint = rig.endpoint;
    private Proxy proxy;

    @BeforeEach
    void listen() throws IOException {
        proxy = rig.proxy(rig.port(""));
    }

    @Test
    void whatWasHeldIsOpenedAgainBeforeTheUnansweredIsRepeatedUnderItsOldNumber() throws Exception {
        Channel channel = rig.connect(proxy.url());
        call(channel, 0, new Request.ClaimClientId("id"));
        call(channel, 0, new Request.CreateTemporary(new Address(Address.Kind.TEMPORARY_QUEUE, "t")));
        channel.send(1, new Request.OpenSession(), null);
        call(channel, 1, consumer(1));
        channel.send(1, new Request.Flow(1, 0, 0, false), null);
        channel.send(1, STREAMED, null);
        channel.send(1, TRANSACTED, null);
        proxy.loseReply(Request.Commit.class::isInstance);

        assertThat(call(channel, 1, new Request.Commit(List.of(), 1))).isEqualTo(Reply.DONE);
        assertThat(endpoint.heardIn(1))
                .containsExactly(
                        "0 #0 ClaimClientId",
                        "0 #0 CreateTemporary",
                        "1 #0 OpenSession",
                        "1 #0 OpenConsumer",
                        "1 #6 Send",
                        "1 #8 Commit");
        assertThat(endpoint.hellos)
                .extracting(Hello::connectionId)
                .containsOnly(endpoint.hellos.get(0).connectionId());
        assertThat(rig.events).containsExactly(new Event.Restored());
    }

    @Test
    void whatWasClosedOrRefusedIsNotOpenedAgain() throws Exception {
        Channel channel = rig.connect(proxy.url());
        Address temporary = new Address(Address.Kind.TEMPORARY_TOPIC, "t");
        call(channel, 0, new Request.CreateTemporary(temporary));
        channel.send(0, new Request.DeleteTemporary(temporary), null);
        call(channel, 1, new Request.OpenSession());
        call(channel, 1, consumer(1));
        call(channel, 1, new Request.CloseSession(List.of()));
        call(channel, 2, new Request.OpenSession());
        call(channel, 2, consumer(2));
        refuse(Request.OpenConsumer.class, ErrorCode.BAD_SELECTOR);
        refusalOf(ask(channel, 2, consumer(3)));
        channel.send(2, new Request.CloseConsumer(2, 0), null);

        proxy.cut();
        assertThat(rig.nextEvent()).isEqualTo(new Event.Restored());
        assertThat(endpoint.heardIn(1)).containsExactly("2 #0 OpenSession");
    }

    @Test
    void aConsumerThatCannotBeRestoredEndsAlone() throws Exception {
        Channel channel = rig.connect(proxy.url());
        call(channel, 1, consumer(7));
        refuse(Request.OpenConsumer.class, ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND);
        proxy.cut();
        assertThat(((Event.ConsumerEnded) rig.nextEvent()).consumer()).isEqualTo(7);
        assertThat(rig.nextEvent()).isEqualTo(new Event.Restored());
    }

    @Test
    void aClientIdTakenMeanwhileEndsTheConnection() throws Exception {
        call(rig.connect(proxy.url()), 0, new Request.ClaimClientId("id"));
        refuse(Request.ClaimClientId.class, ErrorCode.CLIENT_ID_IN_USE);
        proxy.cut();
        assertThat(((Event.Lost) rig.nextEvent()).why().code()).isEqualTo(ErrorCode.CLIENT_ID_IN_USE);
    }

    @Test
    void afterARestartOnlyPersistentSendsAreRepeated() throws Exception {
        Channel channel = rig.connect(proxy.url());
        endpoint.limits = new Limits(1_000, 1_000, 3_600_000, endpoint.limits.identity(), UUID.randomUUID());
        channel.send(1, STREAMED, null);
        proxy.loseReply(Request.Send.class::isInstance);
        call(channel, 1, PERSISTENT);
        assertThat(endpoint.heardIn(1)).containsExactly("1 #2 Send");
    }

    @Test
    void pastTheRetentionNothingIsRepeatedAndTheOutcomeIsUnknown() throws Exception {
        endpoint.limits = new Limits(1_000, 1_000, 0, endpoint.limits.identity(), UUID.randomUUID());
        Channel channel = rig.connect(proxy.url());
        proxy.loseReply(Request.Send.class::isInstance);
        assertThat(refusalOf(ask(channel, 1, PERSISTENT)).code()).isEqualTo(ErrorCode.OUTCOME_UNKNOWN);
        call(channel, 1, new Request.Sync());
        assertThat(endpoint.heardIn(1)).containsExactly("1 #2 Sync");
    }

    @Test
    void aTransactionBegunDuringAnOutageIsSentWhole() throws Exception {
        Channel channel = rig.connect(proxy.url());
        goDown(channel);
        channel.send(1, TRANSACTED, null);
        CompletableFuture<Reply> commit = ask(channel, 1, new Request.Commit(List.of(), 1));
        proxy.reopen();
        commit.get();
        assertThat(endpoint.heardIn(1)).containsExactly("1 #2 Send", "1 #3 Commit");
    }

    @Test
    void givingUpTellsWhatMayHaveHappenedFromWhatDidNot() throws Exception {
        endpoint.script = call -> null;
        Channel channel = rig.connect(proxy.url() + "?reconnectTimeout=300ms");
        CompletableFuture<Reply> sent = ask(channel, 1, PERSISTENT);
        goDown(channel);
        CompletableFuture<Reply> neverSent = ask(channel, 1, PERSISTENT);

        assertThat(((Event.Lost) rig.nextEvent()).why()).hasMessageContaining("'reconnectTimeout'");
        assertThat(refusalOf(sent).code()).isEqualTo(ErrorCode.OUTCOME_UNKNOWN);
        assertThat(refusalOf(sent).rolledBack()).isFalse();
        assertThat(refusalOf(neverSent).code()).isEqualTo(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE);
    }

    @Test
    void closingNeedsNoServerUnlessSendsAreUnconfirmed() throws Exception {
        Channel channel = rig.connect(proxy.url());
        goDown(channel);
        channel.send(1, STREAMED, null);
        CompletableFuture<Reply> withSends = ask(channel, 1, new Request.CloseSession(List.of()));
        call(channel, 2, new Request.CloseSession(List.of()));
        assertThat(withSends).isNotDone();
        proxy.reopen();
        withSends.get();

        goDown(channel);
        assertThat(call(channel, 0, new Request.Goodbye())).isEqualTo(Reply.DONE);
    }

    @Test
    void whatAStoppingQueueManagerRefusesIsPutToTheNextOne() throws Exception {
        Channel channel = rig.connect(proxy.url());
        endpoint.script = call -> {
            if (call.epoch() == 0) {
                throw new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "Stopping.");
            }
            return Reply.STREAM;
        };
        assertThat(call(channel, 1, PERSISTENT)).isEqualTo(Reply.STREAM);
    }

    @Test
    void aRunningQueueManagerThatCannotKnowIsBelieved() throws Exception {
        refuse(Request.PurgeQueue.class, ErrorCode.OUTCOME_UNKNOWN);
        Refusal refusal = refusalOf(ask(rig.connect(proxy.url()), 0, new Request.PurgeQueue("q")));
        assertThat(refusal.code()).isEqualTo(ErrorCode.OUTCOME_UNKNOWN);
        assertThat(endpoint.hellos).hasSize(1);
    }

    @Test
    void requestsThatWantNoAnswerAreNotKeptWithoutBound() throws Exception {
        Channel channel = rig.connect(proxy.url());
        for (int n = 0; n < 1_100; n++) {
            channel.send(1, STREAMED, null);
        }
        call(channel, 2, new Request.Sync());
        proxy.cut();
        await().until(() -> endpoint.heardIn(1).contains("1 #1100 Send"));
        assertThat(endpoint.heardIn(1)).hasSizeLessThan(100);
    }

    /** A poll is answered without the server, which shows that the channel has noticed. */
    private void goDown(Channel channel) throws Exception {
        Function<ScriptedEndpoint.Heard, Reply> script = endpoint.script;
        endpoint.script = call -> call.request() instanceof Request.Flow ? null : script.apply(call);
        proxy.shut();
        call(channel, 9, new Request.Flow(9, 0, 0, true));
    }

    private void refuse(Class<? extends Request> kind, ErrorCode code) {
        endpoint.script = call -> {
            if (kind.isInstance(call.request())) {
                throw new Refusal(code, "No.");
            }
            return Reply.DONE;
        };
    }

    private static Request consumer(int id) {
        return new Request.OpenConsumer(id, Address.queue("q"), null, null, 10);
    }
}
