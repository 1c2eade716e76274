package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar holds relocated parts of the libraries that a link uses, which tests of the classes never load. */
class LinkJarIT {
    @Test
    void aSignedAndPrivateMessageCrossesBetweenTwoServers(@TempDir Path directory) throws Exception {
        try (Shell shell = new Shell(directory)) {
            shell.serve("mkdir hq; cd hq; printf 'name=hq\\npeer.shop.roles=\\n' > waybill.properties");
            shell.run("echo $WAYBILL_URL > hq.url; waybill key create > hq.key").expect(Exit.DONE);
            shell.serve("printf 'name=shop\\npeer.hq.url=%s\\npeer.hq.keys=%s\\n' $(cat hq.url hq.key)"
                    + " > waybill.properties");

            Outcome outcome = shell.run("""
                    waybill key create | waybill key trust shop --url $(cat hq.url)
                    waybill send queue://hq/sales card --url "$WAYBILL_URL?reconnect=false" \\
                        --property JMS_MSMQ_AuthLevel=ALWAYS --property JMS_MSMQ_PrivLevel=BODY_AES \\
                        --ack full-reach-queue --wait --timeout 60s
                    waybill receive sales --selector JMS_MSMQ_Authenticated --url $(cat hq.url)
                    """);

            assertThat(outcome.expect(Exit.DONE).out())
                    .contains("ACK_REACH_QUEUE")
                    .endsWith("card\n");
        }
    }
}
