package io.waybill.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;

@SpringBootTest(properties = "spring.datasource.xa.properties.databaseName=memory:shop")
class ShopTest {
    @Autowired
    Sales sales;

    @Autowired
    JdbcClient database;

    @Test
    void anOrderThatIsReceivedIsAcknowledgedAndOneThatIsRejectedComesBackWithTheReason() {
        String anvil = sales.order("anvil");
        String unicorn = sales.order("unicorn");

        assertThat(fateOf(anvil)).isEqualTo("shipped");
        assertThat(fateOf(unicorn)).startsWith("failed").contains("We stock no unicorn.");
        assertThat(isShipped(anvil)).isTrue();
        assertThat(isShipped(unicorn)).isFalse();
    }

    @Test
    void anOrderThatRollsBackIsNeitherStoredNorSent(@Autowired TransactionTemplate transactions) {
        String withdrawn = transactions.execute(transaction -> {
            transaction.setRollbackOnly();
            return sales.order("anvil");
        });

        // One listener takes the queue in order, so it would have had the withdrawn order first.
        assertThat(fateOf(sales.order("anvil"))).isEqualTo("shipped");
        assertThat(isShipped(withdrawn)).isFalse();
        assertThatThrownBy(() -> sales.stateOf(withdrawn)).isInstanceOf(DataAccessException.class);
    }

    private String fateOf(String order) {
        return await().atMost(Duration.ofSeconds(60))
                .until(() -> sales.stateOf(order), state -> !state.equals(Sales.PLACED));
    }

    private boolean isShipped(String order) {
        return database.sql("select order_id from shipments")
                .query(String.class)
                .list()
                .contains(order);
    }
}
