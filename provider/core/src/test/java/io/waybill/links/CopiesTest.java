package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.admin.PeerInfo;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What happens when a data directory is copied, or an old copy comes back. */
class CopiesTest extends Fleet {
    private Office shop;
    private Office hq;

    @BeforeEach
    void link() throws JMSException {
        hq = onDisk("hq");
        shop = onDisk("shop").dial(hq);
        shop.awaitLink("hq", PeerInfo.State.UP);
    }

    private Path copyOf(Office office) throws IOException {
        office.close();
        Path copy = directory.resolve("copy");
        try (Stream<Path> files = Files.walk(office.directory)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(office.directory.relativize(file)));
            }
        }
        office.start();
        return copy;
    }

    private static void awaitRefusal(Office office, String peer, String cause) {
        Office.eventually(() -> assertThat(office.about(peer).lastError()).contains(cause, "identity reset"));
    }

    @Test
    void ofTwoLivePeersWithOneGuidTheSecondIsRefused() throws Exception {
        Path copy = copyOf(shop);
        shop.awaitLink("hq", PeerInfo.State.UP);
        Office twin = keep(new Office("shop", copy));
        twin.mail("twin").sendTo(SALES);
        awaitRefusal(
                twin,
                "hq",
                "Two live queue managers claim the GUID "
                        + shop.links().identity().guid());
        shop.mail("original").sendTo(SALES);

        assertThat(text(hq.take("sales"))).isEqualTo("original");
        assertThat(twin.depth(OUTGOING_TO_HQ)).isEqualTo(1);
    }

    @Test
    void anOlderSenderIsRefusedUntilItIsResetAndThenDoublesNothing() throws Exception {
        shop.admin().pauseQueue(OUTGOING_TO_HQ);
        shop.mail("plain").sendTo(SALES);
        shop.mail("transactional").commitTo(SALES);
        Path copy = copyOf(shop);
        shop.admin().resumeQueue(OUTGOING_TO_HQ);
        hq.take("sales", 2);
        shop.close();

        Office restored = keep(new Office("shop", copy));
        restored.admin().resumeQueue(OUTGOING_TO_HQ);
        restored.mail("new").sendTo(SALES);
        awaitRefusal(restored, "hq", "'shop' has come back with older state");
        restored.links().resetIdentity();
        assertThat(classOf(restored.take(Msmq.SYSTEM_DEADXACT)))
                .isEqualTo(MessageClass.NACK_SOURCE_COMPUTER_GUID_CHANGED);
        assertThat(text(hq.take("sales"))).isEqualTo("new");
        restored.awaitDepth(OUTGOING_TO_HQ, 0);
        assertThat(hq.depth("sales")).isZero();

        restored.close();
        shop.start();
        awaitRefusal(shop, "hq", "which another queue manager of that name has replaced");
    }

    /** Both give out the same numbers, so the peer's count cannot say which message it has. */
    @Test
    void aCopyDoesNotTakeItsOwnMessageForOneThatTheOriginalSent() throws Exception {
        Path copy = copyOf(shop);
        for (String sale : numbers(10)) {
            shop.mail(sale).sendTo(SALES);
        }
        hq.take("sales", 10);
        shop.close();

        Office restored = keep(new Office("shop", copy));
        restored.mail("the copy's own").acknowledge(Msmq.ACK_NEG_ARRIVAL).sendTo(SALES);
        awaitRefusal(restored, "hq", "older state");
        restored.links().resetIdentity();
        restored.awaitDepth(OUTGOING_TO_HQ, 0);

        assertThat(restored.browse(Msmq.SYSTEM_DEADLETTER)).singleElement().satisfies(dead -> {
            assertThat(text(dead)).isEqualTo("the copy's own");
            assertThat(property(dead, Msmq.IN_DOUBT)).isEqualTo(true);
        });
        assertThat(classOf(restored.take(Office.ACKS))).isEqualTo(MessageClass.NACK_SOURCE_COMPUTER_GUID_CHANGED);
    }

    @Test
    void anOlderReceiverIsRefusedUntilItIsReset() throws Exception {
        Path copy = copyOf(hq);
        shop.mail("lost with the original").sendTo(SALES);
        shop.awaitDepth(OUTGOING_TO_HQ, 0);
        hq.close();
        Office restored = keep(new Office("hq", copy));
        shop.peer("hq", "url=" + restored.url()).mail("new").sendTo(SALES);
        awaitRefusal(shop, "hq", "'hq' has come back with older state");

        restored.links().resetIdentity();
        assertThat(text(restored.take("sales"))).isEqualTo("new");
    }

    @Test
    void aCopyUnderAnotherNameCannotLinkToItsOriginal() throws Exception {
        Office twin = keep(new Office("twin", copyOf(hq))).dial(hq);
        awaitRefusal(twin, "hq", "both claim the GUID");
    }

    @Test
    void aPeerThatStartsAfreshLinksAgain() throws Exception {
        shop.mail("first").sendTo(SALES);
        hq.take("sales");
        shop.close();
        office("shop").peer("hq", "url=" + hq.url()).mail("second").sendTo(SALES);
        assertThat(text(hq.take("sales"))).isEqualTo("second");
    }
}
