package io.waybill.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class EmbeddedOnlyTest {
    public static void main(String[] arguments) {
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory("waybill:mem:alone");
                JMSContext context = factory.createContext()) {
            context.createProducer().send(context.createQueue("q"), "it arrived");
            System.out.println(context.createConsumer(context.createQueue("q")).receiveBody(String.class));
        }
    }

    @Test
    void anEmbeddedQueueManagerLoadsNothingOfNetty() throws IOException {
        String classPath = System.getProperty("java.class.path");
        Process jvm = new ProcessBuilder(
                        ServerProcess.JAVA,
                        "-verbose:class",
                        "-cp",
                        classPath,
                        getClass().getName())
                .redirectErrorStream(true)
                .start();
        assertThat(jvm.inputReader(StandardCharsets.UTF_8).lines().toList())
                .contains("it arrived")
                .anyMatch(line -> line.contains(" io.waybill.manager.QueueManager "))
                .noneMatch(line -> line.contains(" io.netty."));
    }
}
