package io.waybill.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import io.waybill.server.transfer.Bookmarks;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An import takes files as people save them, and takes all of one or nothing. */
class ImportTest extends TransferFixture {
    private static final String GOOD = "{\"body\": \"thé\"}";

    @Override
    String settings() {
        return "&maxTransactionMessages=10&maxMessageSize=1KiB";
    }

    private static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    private void give(List<String> bodies, String fields) {
        input = String.join(
                        "",
                        bodies.stream()
                                .map(body -> "{" + fields + "\"body\": \"" + body + "\"}\n")
                                .toList())
                .getBytes(UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileFromWindowsGivesTheSameMessages(String charset) throws Exception {
        String text = "\uFEFF" + GOOD + " \r\n\r\n{\r\n  \"body\": \"two\"\r\n}\r\n\t" + GOOD;
        Path file = Files.writeString(directory.resolve("orders.jsonl"), text, Charset.forName(charset));

        assertThat(output("import", "orders", "--file", file.toString())).startsWith("Imported 3 messages");
        assertThat(bodiesIn("orders")).containsExactly("thé", "two", "thé");
    }

    @Test
    void aFileInAWindowsCodePageIsRefusedAtItsFirstBadLine() throws Exception {
        input = ("{}\r\n{}\r\n" + GOOD).getBytes(Charset.forName("windows-1252"));

        assertThat(run("import", "orders").expect(Exit.USAGE).err()).contains("line 3", "not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"body": "cut                                        | not JSON
            {"body": "tea",}                                     | not JSON
            tea                                                  | not JSON
            [{"body": "tea"}]                                    | one JSON object
            {"body": "a", "body": "b"}                           | Duplicate field
            {"Body": "tea"}                                      | nearest is 'body'
            {"body": 7}                                          | 'body' must be a string
            {"bodyType": "none", "body": "tea"}                  | 'body' must be left out
            {"bodyType": "xml"}                                  | 'bodyType' must be
            {"bodyType": "bytes", "body": "t e a"}               | not Base64
            {"bodyType": "map", "body": {"a": {"byte": "200"}}}  | The entry 'a' is '200', which is no byte
            {"bodyType": "stream", "body": [{"float": "1e99"}]}  | no float
            {"priority": 10}                                     | from 0 to 9
            {"timestamp": 1.5}                                   | whole number
            {"persistent": "yes"}                                | true or false
            {"id": "ID:1-1-1-1-1"}                               | UUID
            {"correlationId": 7}                                 | 'correlationId' must be a string
            {"replyTo": {"queue": "a"}}                          | 'replyTo' must be
            {"properties": {"a": [1]}}                           | The property 'a' must be
            {"properties": {"a": 99999999999999999999}}          | no long
            {"properties": {"a": {"char": "c"}}}                 | cannot hold
            {"properties": {"": 1}}                              | empty
            {"properties": {"JMS_MSMQ_Acknowledge": 14}}         | AdminQueue
            {"fate": {"class": "NACK_Q_PURGE"}}                  | NACK_Q_PURGED
            {"\\u001b[31m": 1}                                   | \\u001b[31m
            """)
    void aBadLineIsNamedAndNothingIsImported(String line, String cause) throws Exception {
        input = (GOOD + "\r\n\r\n" + line + "\r\n" + GOOD).getBytes(UTF_8);

        assertThat(run("import", "orders", "--batch", "1").expect(Exit.USAGE).err())
                .contains("Standard input, line 3: ", cause, "Nothing was imported")
                .doesNotContain("Exception", "\u001b", "Source:");
        assertThat(bodiesIn("orders")).isEmpty();
    }

    @Test
    void aFileThatIsCutShortOrHasTooLargeAMessageIsNamed() {
        input = (GOOD + "\n{\"body\": \"te").getBytes(UTF_8);
        assertThat(run("import", "orders").expect(Exit.USAGE).err()).contains("line 2", "ends in the middle");

        give(List.of("small", "x".repeat(2_000)), "");
        assertThat(run("import", "orders").expect(Exit.USAGE).err()).contains("line 2", "maxMessageSize");
    }

    @Test
    void aQueueThatFillsTakesNothingEvenOfMessagesThatAskToBeDeadLettered() throws Exception {
        output("queue", "create", "orders", "--max-messages", "2");
        give(numbers(3), "\"properties\": {\"JMS_MSMQ_Journal\": 1}, ");

        assertThat(run("import", "orders").expect(Exit.FAILED).err()).contains("is full", "Nothing was imported");
        assertThat(bodiesIn("orders")).isEmpty();
        assertThat(bodiesIn(Msmq.SYSTEM_DEADXACT)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"transactional", "nontransactional"})
    void eachKindOfQueueTakesAnImport(String kind) throws Exception {
        output("queue", "create", "orders", "--kind", kind);
        give(numbers(3), "");

        output("import", "orders");

        assertThat(bodiesIn("orders")).isEqualTo(numbers(3));
    }

    @Test
    void aDryRunImportsNothing() throws Exception {
        give(numbers(3), "");

        assertThat(output("import", "orders", "--dry-run")).startsWith("Checked 3 messages");
        assertThat(bodiesIn("orders")).isEmpty();
    }

    @Test
    void moreThanATransactionHoldsGoesInBatchesThatResumeAndNeverRepeat() throws Exception {
        output("queue", "create", "orders", "--max-messages", "20");
        give(numbers(25), "");
        assertThat(run("import", "orders").expect(Exit.USAGE).err()).contains("25 messages", "--batch");

        assertThat(run("import", "orders", "--batch", "50").expect(Exit.FAILED).err())
                .contains("The first 18 of 25");
        output("queue", "configure", "orders", "--max-messages", "100");
        assertThat(output("import", "orders", "--batch", "4")).contains("Imported 7 messages", "had imported 18");
        assertThat(output("import", "orders", "--batch", "4")).contains("Imported 0 messages");
        assertThat(bodiesIn("orders")).isEqualTo(numbers(25));
        assertThat(bodiesIn(Bookmarks.DEFAULT_QUEUE)).hasSize(1);

        give(List.of("another file"), "");
        assertThat(output("import", "orders", "--batch", "4")).contains("Imported 1 message");
    }
}
