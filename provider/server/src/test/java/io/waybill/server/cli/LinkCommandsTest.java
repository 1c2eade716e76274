package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LinkCommandsTest extends CommandLineFixture {
    private QueueManager hq;
    private String hqUrl;

    @Override
    String settings() {
        return "&name=shop";
    }

    @BeforeEach
    void linkToHeadOffice() throws IOException {
        hq = QueueManager.open(WaybillUrl.parse(
                "waybill:mem:" + UUID.randomUUID() + "?listen=127.0.0.1:0&name=hq&peer.shop.password=till"));
        hqUrl = "waybill://127.0.0.1:" + hq.listeningOn().getPort();
        Path password = Files.writeString(directory.resolve("password"), "\uFEFFtill\r\n");
        output("peer", "set", "HQ", "--dial", hqUrl, "--link-password-file", password.toString());
    }

    @AfterEach
    void stopHeadOffice() {
        hq.close();
    }

    @Test
    void aSenderHearsFromAnotherQueueManager() throws IOException {
        assertThat(output("send", "hq\\sales", "tea", "--ack", "full-reach-queue", "--wait"))
                .contains("ACK_REACH_QUEUE in 'hq\\sales'");
        assertThat(output("receive", "sales", "--url", hqUrl)).isEqualTo("tea\n");
        assertThat(output("peer", "list"))
                .containsPattern("hq +" + hqUrl + " +up")
                .doesNotContain("till");
        assertThat(output("peer", "list", "--json") + output("audit"))
                .contains("***")
                .doesNotContain("till");
    }

    @Test
    void theQueueOfARevokedPeerSaysWhyItIsStuck() {
        output("peer", "remove", "shop", "--url", hqUrl);
        output("send", "queue://hq/sales", "tea");
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(output("queue", "show", "outgoing$;HQ"))
                        .contains("The link to 'hq' is down.", "no peer of this name"));
    }

    @Test
    void keysAreExchangedAsFilesOrLinesOfTheList() throws IOException {
        Path shopKey = Files.writeString(
                directory.resolve("shop.key"),
                "\uFEFF " + output("key", "create").strip() + " \r\n");
        String id = (String) run("key", "trust", "shop", shopKey.toString(), "--json", "--url", hqUrl)
                .expect(Exit.DONE)
                .json()
                .get(0)
                .get("trusted");
        output("key", "create", "--url", hqUrl);
        input = output("key", "list", "--url", hqUrl).getBytes(StandardCharsets.UTF_8);
        output("key", "trust", "hq");
        String[] sealed = {
            "send",
            "queue://hq/sales",
            "tea",
            "--property",
            "JMS_MSMQ_AuthLevel=ALWAYS",
            "--property",
            "JMS_MSMQ_PrivLevel=BODY_AES",
            "--ack",
            "full-reach-queue",
            "--wait"
        };
        assertThat(output(sealed)).contains("ACK_REACH_QUEUE");

        output("key", "distrust", "shop", id, "--url", hqUrl);
        assertThat(run(sealed).expect(Exit.NEGATIVE).out()).contains("NACK_BAD_SIGNATURE");
        output("key", "remove", id);
        assertThat(run(sealed).expect(Exit.FAILED).err()).contains("no key to sign with");
        input = "not a key".getBytes(StandardCharsets.UTF_8);
        assertThat(run("key", "trust", "hq").expect(Exit.USAGE).err()).contains("not a whole key");
    }

    @Test
    void aListGrowsAndShrinks() {
        output("list", "set", "All", "a", "queue://hq/b");
        output("list", "set", "all", "--add", "c");
        output("list", "set", "ALL", "--drop", "a");
        assertThat(output("list", "show")).isEqualTo("DL=all\tqueue://hq/b,c\n");
        output("list", "remove", "all");
        assertThat(run("send", "DL=all", "tea").code()).isEqualTo(5);
    }

    @Test
    void aResetGivesAnotherGuid() throws IOException {
        Object before = run("identity", "show", "--json").json().get(0).get("guid");
        Object after = run("identity", "reset", "--json").json().get(0).get("guid");
        assertThat(after).isNotEqualTo(before);
        assertThat(output("identity", "show")).contains("shop", (String) after);
    }
}
