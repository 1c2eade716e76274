package io.waybill.security.rights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Address;
import io.waybill.message.BodyType;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.Requests;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The queue manager makes every check itself, whatever a client leaves out. */
class ProtocolRightTest extends RightsFixture {
    private static final int SESSION = 1;

    private Channel open(String user) {
        Channel channel = channel(user);
        call(channel, new Request.OpenSession());
        return channel;
    }

    private static Reply call(Channel channel, Request request) {
        CompletableFuture<Reply> answer = new CompletableFuture<>();
        channel.send(SESSION, request, answer);
        return answer.join();
    }

    private static void assertRefused(Channel channel, Request request, ErrorCode code) {
        assertThatThrownBy(() -> call(channel, request))
                .cause()
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    /** Returns a send that claims to have been checked already, with {@code queue} as its real destination. */
    private static Request.Send streamed(String queue, Request.Unit unit) {
        Map<String, Object> properties = Map.of("JMSXUserID", "root", Msmq.CLASS, MessageClass.ACK_RECEIVE.value());
        Headers headers = new Headers(
                UUID.randomUUID(),
                BodyType.NONE,
                true,
                4,
                0,
                0,
                0,
                Address.queue("open"),
                null,
                null,
                null,
                Requests.ofJournal(Msmq.DEADLETTER),
                properties);
        return new Request.Send(Address.queue(queue), Head.encode(headers), new byte[0], 0, unit, true);
    }

    @Test
    void aSendThatSkipsItsCheckIsStillRefused() throws JMSException {
        Channel sender = open("sender");
        sender.send(SESSION, streamed("secret", Request.Unit.NONE), null);
        sender.send(SESSION, streamed("secret", Request.Unit.LOCAL), null);

        assertRefused(sender, new Request.Commit(List.of(), 1), ErrorCode.MQ_ERROR_ACCESS_DENIED);
        assertThat(admin.listQueues()).allMatch(queue -> queue.messages() == 0);
    }

    @Test
    void theProvidersPropertiesCannotBeWrittenIntoAMessage() throws JMSException {
        open("sender").send(SESSION, streamed("open", Request.Unit.NONE), null);

        String truth = "JMSXUserID = 'sender' AND " + Msmq.CLASS + " = 0";
        Message message = receive(root.createConsumer(root.createQueue("open"), truth));
        assertThat(message.getStringProperty("JMSXUserID")).isEqualTo("sender");
        assertThat(message.getIntProperty(Msmq.CLASS)).isZero();
    }

    @Test
    void anotherConnectionsTemporaryQueueCannotBeTakenReadOrDeleted() throws JMSException {
        Session owner = session("nobody");
        TemporaryQueue queue = owner.createTemporaryQueue();
        send(root, queue);
        Address address = new Address(Address.Kind.TEMPORARY_QUEUE, queue.getQueueName());

        Channel other = open("root");
        for (Request request : List.of(
                new Request.CreateTemporary(address),
                new Request.DeleteTemporary(address),
                new Request.OpenConsumer(1, address, null, null, 1),
                new Request.Browse(address, null, 0))) {
            assertRefused(other, request, ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION);
        }
        receive(owner.createConsumer(queue));
    }

    @Test
    void aLargeBodyIsGivenOnlyToASessionThatWasShownItsMessage() throws JMSException {
        root.createProducer(root.createQueue("secret")).send(root.createTextMessage("x".repeat(2 << 20)));
        Channel allowed = open("root");
        Reply.Browsed page = (Reply.Browsed) call(allowed, new Request.Browse(Address.queue("secret"), null, 0));
        Request fetch =
                new Request.FetchPiece(page.messages().get(0).envelope().body().id(), 0);

        assertThat(call(allowed, fetch)).isInstanceOf(Reply.Piece.class);
        assertRefused(open("reader"), fetch, ErrorCode.INTERRUPTED);
    }
}
