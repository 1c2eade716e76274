package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;

class OperatorCommandsTest extends CommandLineFixture {
    private static final String DEAD = "SYSTEM$;DEADXACT";
    private static final String XID = "1:0a:0b";

    private void kill(String queue, String text, String reason) {
        output("send", queue, text, "--transacted", "--correlation-id", "order-" + text);
        output("receive", queue, "--reject", reason);
    }

    private Map<String, Object> object(String... arguments) throws IOException {
        return run(arguments).expect(Exit.DONE).json().get(0);
    }

    @Test
    void aDeadLetterIsFoundExplainedAndReplayed() throws IOException {
        kill("orders", "tea", "100% o'ut of stock");
        kill("orders", "rum", "1000 o'ut of stock");
        kill("returns", "gin", "100% o'ut of stock");

        assertThat(output("track", "order-tea"))
                .contains("orders", "sent", DEAD, "dead letter NACK_RECEIVE_REJECTED: 100% o'ut of stock");
        assertThat(output("dead-letters", "summary").lines()).hasSize(4);
        assertThat(object("dead-letters", "summary", "--json"))
                .containsEntry("messages", 1)
                .containsEntry("messageClass", "NACK_RECEIVE_REJECTED");
        assertThat(output("dead-letters", "replay", DEAD, "--class", "nack_receive_rejected", "--dry-run"))
                .startsWith("Would replay 3 messages");
        assertThat(output("dead-letters", "replay", DEAD, "--reason", "100% o'ut", "--destination", "orders"))
                .startsWith("Replayed 1 message ");

        assertThat(output("receive", "orders", "--all")).isEqualTo("tea\n");
        run("track", "order-tea").expect(Exit.NOTHING);
        assertThat(output("audit")).containsPattern("1 +replay 'SYSTEM\\$;DEADXACT' where .*orders");
        assertThat(object("status", "--json")).containsEntry("deadLetters", Map.of("NACK_RECEIVE_REJECTED", 3));
    }

    @Test
    void whatIsLeftIsCountedWithItsReason() throws IOException {
        kill("orders", "tea", "no");
        output("queue", "delete", "orders");
        output("queue", "create", "parked");

        assertThat(output("dead-letters", "replay", DEAD))
                .contains("Replayed 0 messages", "Left 1 message: 'orders' does not exist.");
        String id = (String) browse(DEAD).get(0).get("id");
        assertThat(object("dead-letters", "move", DEAD, "--to", "parked", "--id", id.substring(3), "--json"))
                .containsEntry("messages", 1);
        assertThat(output("queue", "discard", "parked", "--older-than", "1d")).startsWith("Discarded 0 messages");
        assertThat(output("queue", "discard", "parked")).startsWith("Discarded 1 message ");
    }

    @Test
    void aMistakenConditionDiscardsNothing() throws IOException {
        kill("orders", "tea", "no");

        run("dead-letters", "discard", DEAD, "--selector", "").expect(Exit.USAGE);
        run("dead-letters", "discard", DEAD, "--reason", " ").expect(Exit.USAGE);
        run("dead-letters", "discard", DEAD, "--limit", "0").expect(Exit.USAGE);
        run("dead-letters", "discard", DEAD, "--destination", "other", "--selector", "FALSE) OR (TRUE")
                .expect(Exit.USAGE);
        output("dead-letters", "discard", DEAD, "--destination", "other", "--selector", "FALSE OR TRUE");
        assertThat(browse(DEAD)).hasSize(1);
    }

    @Test
    void aQueueIsPausedResumedAndFreedOfAHungConsumer() throws Exception {
        output("send", "orders", "tea");
        output("queue", "pause", "orders");
        assertThat(output("status")).contains("'orders', 1 message: An operator paused it.");
        output("queue", "resume", "orders");
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(url());
                JMSContext hung = factory.createContext(Session.CLIENT_ACKNOWLEDGE)) {
            String id = hung.createConsumer(hung.createQueue("orders"))
                    .receive(30_000)
                    .getJMSMessageID();

            assertThat(output("queue", "show", "orders")).containsPattern(id + " .* held by consumer 1 at 127.0.0.1:");
            assertThat(object("queue", "show", "orders", "--json")).containsKeys("status", "consumers", "held");
            output("queue", "drop-consumer", "orders", "1");
            assertThat(output("receive", "orders")).isEqualTo("tea\n");
        }
    }

    private record TestXid(int getFormatId) implements Xid {
        @Override
        public byte[] getGlobalTransactionId() {
            return new byte[] {10};
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {11};
        }
    }

    private void prepareSend(int format, String queue, String correlationId) throws Exception {
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(url());
                XAConnection connection = factory.createXAConnection()) {
            XASession session = connection.createXASession();
            Xid xid = new TestXid(format);
            session.getXAResource().start(xid, XAResource.TMNOFLAGS);
            Message message = session.createTextMessage("branch " + format);
            message.setJMSCorrelationID(correlationId);
            session.createProducer(session.createQueue(queue)).send(message);
            session.getXAResource().end(xid, XAResource.TMSUCCESS);
            session.getXAResource().prepare(xid);
        }
    }

    @Test
    void branchesAreListedShownDecidedAndForgotten() throws Exception {
        prepareSend(1, "orders", "order-1");
        prepareSend(2, "orders", "order-2");

        assertThat(output("tx", "list")).containsPattern("prepared +\\w+ +1 +0 +- +" + XID);
        assertThat(output("tx", "show", XID)).containsPattern("sent +orders +ID:\\S+ +order-1");
        assertThat(output("track", "order-1")).contains("sent by a prepared branch: " + XID);
        output("tx", "commit", XID);
        output("tx", "rollback", "2:0A:0B");

        assertThat(output("receive", "orders", "--all")).isEqualTo("branch 1\n");
        assertThat(run("tx", "rollback", XID).expect(Exit.FAILED).err()).contains("XA_HEURCOM");
        output("tx", "forget", XID);
        assertThat(run("tx", "list", "--json").json())
                .map(branch -> branch.get("state"))
                .containsExactly("HEURISTICALLY_ROLLED_BACK");
    }

    @Test
    void usersTextCanNeitherDriveATerminalNorStartALine() throws Exception {
        String text = "<b>\u001b[2J\u009b31m\u0007\r\nFORGED\u202e";
        String queue = "=1+1 <b>\u202eq";
        output(
                "send",
                queue,
                text,
                "--transacted",
                "--correlation-id",
                text,
                "--label",
                text,
                "--property",
                "note=" + text);
        output("receive", queue, "--reject", text);
        output("send", queue, "held");
        prepareSend(1, queue, text);
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(url());
                JMSContext context = factory.createContext()) {
            context.setClientID(text);
            context.createConsumer(context.createQueue(queue), "note = '" + text + "'");
            output("queue", "pause", queue);
            output("dead-letters", "discard", DEAD, "--reason", text + " and more");

            for (List<String> command : List.of(
                    List.of("queue", "list"),
                    List.of("queue", "show", queue),
                    List.of("track", text),
                    List.of("dead-letters", "summary"),
                    List.of("tx", "show", XID),
                    List.of("audit"),
                    List.of("browse", DEAD))) {
                assertEscaped(output(command.toArray(String[]::new)));
                assertEscaped(output(
                        Stream.concat(command.stream(), Stream.of("--json")).toArray(String[]::new)));
            }
            assertEscaped(output("status"));
            assertEscaped(run("track", text + "?").expect(Exit.NOTHING).err());
        }
    }

    private static void assertEscaped(String output) {
        assertThat(output)
                .containsIgnoringCase("\\u202e")
                .doesNotContainPattern("[\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f\\u202e]|\nFORGED");
    }
}
