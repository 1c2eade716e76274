package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CredentialsTest extends CommandLineFixture {
    @Override
    String settings() {
        return "&user.ann.password=pass:env:x%26y&user.ann.roles=shop&role.shop.send=orders&queue.orders.kind=any";
    }

    @Test
    void aPasswordFromTheEnvironmentIsTakenAsItIs() {
        environment.putAll(Map.of("WAYBILL_USER", "ann", "WAYBILL_PASSWORD", "env:x&y"));
        assertThat(output("send", "orders", "tea")).startsWith("Sent");
        assertThat(run("receive", "orders").expect(Exit.DENIED).err()).contains("'ann'", "'orders'");
    }

    @Test
    void aPasswordFileOutranksTheEnvironment() throws IOException {
        environment.put("WAYBILL_PASSWORD", "wrong");
        Path file = Files.writeString(directory.resolve("password"), "\uFEFFenv:x&y\r\n");
        run("send", "orders", "tea", "--user", "ann").expect(Exit.DENIED);
        run("send", "orders", "tea", "--user", "ann", "--password-file", file.toString())
                .expect(Exit.DONE);
    }

    @Test
    void aSenderWhoCannotReadTheFateSendsNothing() {
        environment.putAll(Map.of("WAYBILL_USER", "ann", "WAYBILL_PASSWORD", "env:x&y"));
        assertThat(run("send", "orders", "tea", "--wait", "--admin-queue", "orders")
                        .expect(Exit.DENIED)
                        .out())
                .isEmpty();
    }

    @Test
    void anEmptyPasswordAddsNoUser() {
        Path file = directory.resolve("waybill.properties");
        run("user", "add", "bob", "--config", file.toString()).expect(Exit.USAGE);
        assertThat(file).doesNotExist();
    }
}
