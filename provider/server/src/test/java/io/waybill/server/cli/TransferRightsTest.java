package io.waybill.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransferRightsTest extends CommandLineFixture {
    @Override
    String settings() {
        return "&user.ann.password=pass:secret&user.ann.roles=shop&role.shop.send=orders,dead&role.shop.receive=orders,dead"
                + "&role.shop.connector=dead&queue.orders.kind=any&queue.dead.kind=any&queue.payroll.kind=any";
    }

    @BeforeEach
    void logIn() {
        environment.putAll(Map.of("WAYBILL_USER", "ann", "WAYBILL_PASSWORD", "secret"));
    }

    @Test
    void aFateTakesTheConnectorRightAndNobodyImportsAsAnotherUser() throws Exception {
        input = """
                {"body": "plain"}
                {"sender": "bob", "properties": {"JMSXUserID": "bob"}, "fate": {"class": "ACK_RECEIVE"}}
                """.getBytes(UTF_8);

        assertThat(run("import", "orders").expect(Exit.DENIED).err()).contains("'connector'", "Nothing was imported");
        assertThat(browse("orders")).isEmpty();
        output("import", "dead");
        assertThat(output("export", "dead"))
                .contains("ACK_RECEIVE", "\"sender\":\"ann\"")
                .doesNotContain("bob");
    }

    @Test
    void readingAndFillingAQueueTakeTheUsualRights() {
        run("export", "payroll").expect(Exit.DENIED);
        run("query", "payroll", "SELECT 1").expect(Exit.DENIED);
        run("import", "payroll").expect(Exit.DENIED);
    }
}
