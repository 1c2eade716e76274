package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueCommandsTest extends CommandLineFixture {
    private List<Map<String, Object>> listed(String name) throws IOException {
        return run("queue", "list", "--json").expect(Exit.DONE).json().stream()
                .filter(queue -> queue.get("name").equals(name))
                .toList();
    }

    @Test
    void aQueueHasTheSettingsItWasCreatedAndConfiguredWith() throws IOException {
        output("queue create orders --kind nontransactional --max-messages 5 --max-bytes 1MiB".split(" "));
        output("queue configure orders --max-messages 1 --set maxDeliveries=3".split(" "));
        output("send", "orders", "tea");

        assertThat(run("send", "orders", "more").expect(Exit.FAILED).err()).contains("MQ_ERROR_INSUFFICIENT_RESOURCES");
        assertThat(output("queue", "list"))
                .containsPattern(
                        "orders +nontransactional +1 +\\d+ +\\w+ +1 +0 +0 +no consumer +maxBytes=1MiB maxDeliveries=3 maxMessages=1\n");
        assertThat(listed("orders").get(0)).containsEntry("messages", 1).containsEntry("kind", "nontransactional");
    }

    @Test
    void aScriptPurgesAndDeletesWithoutBeingAsked() throws IOException {
        output("send", "orders", "tea", "--count", "3");
        assertThat(output("queue", "purge", "orders")).isEqualTo("Purged 3 messages from 'orders'.\n");
        assertThat(listed("orders").get(0)).containsEntry("messages", 0);
        output("queue", "delete", "orders");
        assertThat(listed("orders")).isEmpty();
        run("queue", "delete", "orders").expect(Exit.NOT_FOUND);
    }

    @Test
    void withJsonAnErrorIsJsonToo() {
        output("queue", "create", "orders");
        Outcome again = run("queue", "create", "orders", "--json").expect(Exit.FAILED);
        assertThat(again.out()).isEmpty();
        assertThat(again.err()).startsWith("{\"error\":").contains("\"code\":\"MQ_ERROR_QUEUE_EXISTS\"");
    }

    @Test
    void aDataDirectoryNeedsNoServer() {
        String url = "waybill:file:" + directory;
        output("send", "orders", "tea", "--url", url);
        assertThat(output("receive", "orders", "--url", url)).isEqualTo("tea\n");
    }
}
