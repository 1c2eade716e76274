package io.waybill.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.StreamMessage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MessageCommandsTest extends CommandLineFixture {
    private static final String HOSTILE = "red\u001b[31m\u009b2J\u202e\rgone";

    @Test
    void whatIsSentIsReceivedOnce() {
        assertThat(output("send", "orders", "two crates of \u8336")).startsWith("Sent ID:");
        assertThat(output("receive", "orders")).isEqualTo("two crates of \u8336\n");
        assertThat(run("receive", "orders", "--timeout", "0")
                        .expect(Exit.NOTHING)
                        .err())
                .contains("No message");
    }

    @Test
    void optionsBecomeHeadersAndProperties() throws IOException {
        output(
                "send orders tea -p region=north --long-property crates=2 --priority 7 --correlation-id c1 --reply-to answers --label urgent --non-persistent --ttl 1h"
                        .split(" "));
        output("send", "orders", "other");

        Map<String, Object> message = run("receive", "orders", "--json", "--selector", "crates > 1")
                .json()
                .get(0);

        assertThat(message)
                .containsAllEntriesOf(Map.of(
                        "body",
                        "tea",
                        "priority",
                        7,
                        "correlationId",
                        "c1",
                        "replyTo",
                        "answers",
                        "persistent",
                        false));
        assertThat((long) message.get("expiration") - (long) message.get("timestamp"))
                .isEqualTo(3_600_000);
        assertThat(message.get("properties"))
                .isEqualTo(Map.of("region", "north", "crates", 2, Msmq.LABEL, "urgent", "JMSXDeliveryCount", 1));
    }

    @Test
    void linesBecomeMessagesInOrderHoweverTheyEnd() {
        input = "\uFEFFone\r\n \t\r\n\ntwo\rthree".getBytes(UTF_8);
        assertThat(output("send", "orders", "--lines")).contains("3 messages");
        assertThat(output("receive", "orders", "--all")).isEqualTo("one\ntwo\nthree\n");
    }

    @Test
    void aBadLineSaysHowManyWentBeforeItUnlessTheSendIsTransacted() throws IOException {
        input = "one\r\ntwo\r\ncaf\u00e9\n".getBytes(StandardCharsets.ISO_8859_1);
        assertThat(run("send", "orders", "--lines", "--transacted")
                        .expect(Exit.USAGE)
                        .err())
                .contains("line 3");
        assertThat(browse("orders")).isEmpty();
        assertThat(run("send", "orders", "--lines").expect(Exit.USAGE).err()).contains("Sent before that: 2 messages");
        assertThat(browse("orders")).hasSize(2);
    }

    @Test
    void bytesComeBackExactly() throws IOException {
        byte[] body = new byte[3 << 20];
        new Random(1).nextBytes(body);
        output(
                "send",
                "files",
                "--bytes",
                "--file",
                Files.write(directory.resolve("body"), body).toString());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        run(out, "receive", "files").expect(Exit.DONE);
        assertThat(out.toByteArray()).isEqualTo(body);
    }

    @Test
    void receiveTakesNoMoreThanItPrints() throws IOException {
        output("send", "orders", "tea", "--count", "5");
        assertThat(output("receive", "orders", "--count", "2")).hasLineCount(2);
        assertThat(browse("orders"))
                .hasSize(3)
                .allMatch(message -> message.get("redelivered").equals(false));
        assertThat(run("receive", "orders", "-n", "4", "--timeout", "0")
                        .expect(Exit.NOTHING)
                        .err())
                .contains("3 of 4");
    }

    @Test
    void aMessageThatCannotBeWrittenStaysInItsQueue() throws IOException {
        output("send", "orders", "tea");
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        assertThat(run(closed, "receive", "orders").expect(Exit.FAILED).err()).contains("was not consumed");
        assertThat(output("receive", "orders")).isEqualTo("tea\n");
    }

    @Test
    void aMessageCannotDriveATerminalButReachesAPipeUnchanged() throws IOException {
        output("send", "orders", HOSTILE, "--count", "2", "-p", "note=" + HOSTILE);
        assertThat(browse("orders").get(0)).containsEntry("body", HOSTILE);
        assertThat(output("receive", "orders")).isEqualTo(HOSTILE + "\n");
        sink = Sink.SCREEN;
        for (String command : List.of("browse orders", "browse orders --json", "receive orders")) {
            assertThat(output(command.split(" "))).contains("red\\u001").matches("[ -~\n]*");
        }
    }

    @Test
    void everyKindOfBodyIsPrintedAndNoObjectIsDeserialised() throws Exception {
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(url());
                JMSContext context = factory.createContext()) {
            jakarta.jms.Queue queue = context.createQueue("mixed");
            StreamMessage stream = context.createStreamMessage();
            stream.writeInt(7);
            stream.writeString(null);
            stream.writeChar('x');
            context.createProducer()
                    .send(queue, Map.<String, Object>of("crates", 2))
                    .send(queue, stream)
                    .send(queue, context.createMessage())
                    .send(queue, new Untrusted());
        }
        List<Map<String, Object>> messages =
                run("receive", "mixed", "--all", "--json").expect(Exit.DONE).json();

        assertThat(messages)
                .extracting(message -> message.get("bodyType"))
                .containsExactly("map", "stream", "none", "object");
        assertThat(messages.subList(0, 3))
                .extracting(message -> message.get("body"))
                .containsExactly(Map.of("crates", 2), Arrays.asList(7, null, "x"), null);
        byte[] serialised = Base64.getDecoder().decode((String) messages.get(3).get("body"));
        assertThat(new ObjectInputStream(new ByteArrayInputStream(serialised)).readObject())
                .isEqualTo(new Untrusted());
    }

    private record Untrusted() implements Serializable {}

    @Test
    void browseShowsTheFirstHundredAndSaysSo() throws IOException {
        output("send", "orders", "tea", "--count", "1001", "--transacted");
        Outcome table = run("browse", "orders").expect(Exit.DONE);
        assertThat(table.out()).startsWith("ID ").hasLineCount(101);
        assertThat(table.err()).contains("first 100");
        assertThat(browse("orders")).hasSize(1_001);
    }

    @Test
    void aSubscriptionKeepsWhatIsPublishedBetweenCommands() {
        String[] receive = {"receive", "prices", "--topic", "--subscription", "till", "--all"};
        assertThat(output(receive)).isEmpty();
        output("send", "prices", "tea 3.20", "--topic");
        assertThat(output(receive)).isEqualTo("tea 3.20\n");
    }

    @Test
    void waitPrintsEachAcknowledgmentUpToReceipt() throws Exception {
        CompletableFuture<Outcome> sender =
                inBackground("send orders tea --ack full-receive,pos-arrival --wait --json");
        output("receive", "orders", "--timeout", "60s");
        assertThat(sender.get().expect(Exit.DONE).json())
                .extracting(line -> line.get("class"))
                .containsExactly(null, "ACK_REACH_QUEUE", "ACK_RECEIVE");
    }

    @Test
    void waitPrintsWhyAMessageWasRejected() throws Exception {
        CompletableFuture<Outcome> sender = inBackground("send orders tea --wait");
        output("receive", "orders", "--timeout", "60s", "--reject", "out of stock");
        assertThat(sender.get().expect(Exit.NEGATIVE).out())
                .contains("NACK_RECEIVE_REJECTED in 'orders'", "out of stock");
    }

    @Test
    void waitFollowsEachCopy() {
        output("queue", "create", "strict", "--kind", "transactional");
        assertThat(run("send", "orders,strict", "tea", "--ack", "full-reach-queue", "--wait")
                        .expect(Exit.NEGATIVE)
                        .out())
                .contains("ACK_REACH_QUEUE in 'orders'", "NACK_NOT_TRANSACTIONAL_MSG in 'strict'");
    }

    @Test
    void waitLeavesOtherMessagesAcknowledgmentsAlone() throws IOException {
        output("send", "orders", "first", "--ack", "pos-arrival", "--admin-queue", "acks");
        Outcome second =
                run("send orders second --wait --admin-queue acks --ttl 50ms --transacted --dead-letter".split(" "));
        assertThat(second.expect(Exit.NEGATIVE).out()).contains("TIMEOUT");
        assertThat(browse("acks")).hasSize(1);
        assertThat(output("browse", Msmq.SYSTEM_DEADXACT)).contains("TIMEOUT", "second");
    }

    @Test
    void givingUpOnAFateLeavesTheMessageSent() {
        assertThat(run("send", "orders", "tea", "--wait", "--timeout", "10ms")
                        .expect(Exit.NOTHING)
                        .err())
                .contains("was sent");
        assertThat(output("receive", "orders")).isEqualTo("tea\n");
    }

    private CompletableFuture<Outcome> inBackground(String command) {
        return CompletableFuture.supplyAsync(() -> run(command.split(" ")));
    }
}
