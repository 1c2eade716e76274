package io.waybill.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest extends CommandLineFixture {
    @BeforeEach
    void fill() {
        give("""
                {"timestamp": 1000, "properties": {"region": "north", "crates": 2, "price": 1, "code": 7, "value": "ann", "user": "bob"}, "body": "tea"}
                {"priority": 9, "properties": {"region": "south", "crates": {"long": "5"}, "price": 2.5, "code": "x"}}
                {"deliveryTime": 99999999999999, "properties": {"region": "north", "crates": 4, "Region": "other"}}
                {"fate": {"class": "NACK_Q_PURGED", "spent": true, "reason": "Purged."}, "bodyType": "bytes"}
                """);
    }

    private void give(String lines) {
        input = lines.getBytes(UTF_8);
        output("import", "orders");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select region, sum(crates) from messages where crates > 0 group by region order by 1; | "north",6 "south",5
            SELECT SUM(price), MAX(code), MAX(Region), MAX(value) FROM messages                   | 3.5,"x","other","ann"
            SELECT MIN(JMSTimestamp), COUNT(JMSExpiration), MAX(JMSBodyBytes) FROM messages       | "1970-01-01T00:00:01Z",0,3
            SELECT JMSPriority, JMSBodyType FROM messages WHERE JMSPosition <= 2                  | 9,"none" 4,"text"
            SELECT COUNT(*) FROM messages WHERE JMSDeliveryTime > NOW() + INTERVAL '1' DAY        | 1
            SELECT JMS_MSMQ_ClassName, MAX(JMS_MSMQ_Reason) FROM messages GROUP BY JMS_MSMQ_ClassName ORDER BY 1 | "NACK_Q_PURGED","Purged." "NORMAL",
            """)
    void headersAndPropertiesAreTypedColumns(String sql, String rows) {
        assertThat(output("query", "orders", sql, "--csv").lines().skip(1)).containsExactly(rows.split(" "));
    }

    @Test
    void aStarGivesEveryColumnAndTheQueueIsLeftAsItWas() throws Exception {
        String before = output("export", "orders");

        var rows = run("query", "orders", "SELECT * FROM messages", "--json", "--selector", "region = 'south'")
                .json();

        assertThat(rows).hasSize(1);
        assertThat(rows.get(0))
                .containsAllEntriesOf(Map.of("crates", 5, "JMSDeliveryMode", "PERSISTENT", "JMSRedelivered", false));
        assertThat(output("export", "orders")).isEqualTo(before);
    }

    @Test
    void aTableStopsAtAHundredRowsAndSaysSo() {
        Outcome outcome =
                run("query", "orders", "SELECT * FROM SYSTEM_RANGE(1, 2500)").expect(Exit.DONE);

        assertThat(outcome.out().lines()).hasSize(101);
        assertThat(outcome.err()).contains("first 100");
        assertThat(output("query", "orders", "SELECT * FROM SYSTEM_RANGE(1, 2500)", "--json")
                        .lines())
                .hasSize(2_500);
    }

    @Test
    void aUsersTextStaysTextInTheSqlTheTerminalAndASpreadsheet() {
        give("""
                {"properties": {"=x\\" INT); DROP TABLE messages; --": "=1+1", "b": " @SUM(1)", "c": "a\\u001b[31m\\n\\"b\\",c;-2", "d": -1}}
                """);
        String sql = "SELECT * FROM messages WHERE d = -1";

        assertThat(output("query", "orders", sql, "--csv"))
                .hasLineCount(2)
                .contains("\"'=x\"\" INT); DROP TABLE messages;' --\"")
                .contains("\"'=1+1\",\"' @SUM(1)\",\"a\\u001b[31m\\u000a\"\"b\"\",c;'-2\",-1");
        assertThat(output("query", "orders", sql)).hasLineCount(2).doesNotContain("\u001b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT FILE_READ('SECRET', NULL)                                      | reach no file
            SELECT * FROM CSVREAD('SECRET')                                       | reach no file
            SELECT FILE_WRITE('x', 'NEW')                                         | reach no file
            SELECT CSVWRITE('NEW', 'SELECT 1')                                    | reach no file
            SELECT * FROM LINK_SCHEMA('s', '', 'jdbc:h2:NEW', '', '', 'PUBLIC')   | reach no file
            SELECT * FROM OLD TABLE (DELETE FROM messages)                        | can change nothing
            SCRIPT TO 'NEW'                                                       | one SELECT
            RUNSCRIPT FROM 'SECRET'                                               | one SELECT
            CREATE ALIAS root FOR 'java.lang.Math.sqrt'                           | one SELECT
            DELETE FROM messages                                                  | one SELECT
            SELECT 1; CREATE LOCAL TEMPORARY TABLE t (a INT)                      | Syntax error
            SELECT regoin FROM messages                                           | nearest is 'region'
            SELECT * FROM orders                                                  | FROM messages
            SELECT user FROM messages                                             | double quotes
            SELECT 1 / 0                                                          | Division by zero
            """)
    void aQueryReachesNothingButItsTableAndAMistakeIsExplained(String sql, String explanation) throws Exception {
        Path secret = Files.writeString(directory.resolve("secret"), "hunter2\nhunter2\n");

        Outcome outcome = run(
                "query",
                "orders",
                sql.replace("SECRET", secret.toString())
                        .replace("NEW", directory.resolve("new").toString()));

        assertThat(outcome.expect(Exit.USAGE).err()).contains(explanation).doesNotContainIgnoringCase("hunter2");
        assertThat(outcome.out()).isEmpty();
        assertThat(directory.toFile().list()).containsExactly("secret");
    }

    @Test
    void bytesAreNeverDeserialised() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new ExportAndImportTest.Tripwire());
        }
        String object = "CAST(X'" + HexFormat.of().formatHex(bytes.toByteArray()) + "' AS JAVA_OBJECT)";

        run("query", "orders", "SELECT " + object).expect(Exit.USAGE);
        run("query", "orders", "SELECT ARRAY[" + object + "]");

        assertThat(ExportAndImportTest.Tripwire.READ).isFalse();
    }

    @Test
    void anEndlessQueryIsGivenUp() {
        String endless = "SELECT SUM(a.X * b.X) FROM SYSTEM_RANGE(1, 1000000000) a, SYSTEM_RANGE(1, 1000000000) b";

        assertThat(run("query", "orders", endless, "--timeout", "300ms")
                        .expect(Exit.FAILED)
                        .err())
                .contains("--timeout");
    }

    @Test
    void aMisspeltQueueIsNotCreated() {
        run("query", "ordres", "SELECT 1").expect(Exit.NOT_FOUND);
    }
}
