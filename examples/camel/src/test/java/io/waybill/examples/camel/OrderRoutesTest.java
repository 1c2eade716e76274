package io.waybill.examples.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class OrderRoutesTest {
    @Test
    void oneOrderIsPricedAndShippedAndTheOtherRejectedAndTheSenderHearsOfBoth() throws Exception {
        PrintStream console = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            OrderRoutes.main(new String[0]);
        } finally {
            System.setOut(console);
        }

        assertThat(printed.toString(UTF_8).lines())
                .containsExactly("anvil: ACK_RECEIVE", "unicorn: NACK_RECEIVE_REJECTED", "shipped anvil at 40.00");
    }
}
