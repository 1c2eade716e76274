package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.DataDirectories;
import io.waybill.network.Proxy;
import io.waybill.protocol.Request;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RestoringTest extends Fleet {
    private static byte[] backup(Office office) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        office.admin().backup(out);
        return out.toByteArray();
    }

    @Test
    void aRestoredOrSalvagedQueueManagerGetsANewGuidOnce() throws Exception {
        Office original = onDisk("shop");
        Set<UUID> guids = new HashSet<>(Set.of(original.links().identity().guid()));
        DataDirectories.restore(new ByteArrayInputStream(backup(original)), directory.resolve("restored"));
        original.close();
        DataDirectories.salvage(original.directory, directory.resolve("salvaged"));
        for (String name : List.of("restored", "salvaged")) {
            Office copy = keep(new Office("shop", directory.resolve(name)));
            UUID guid = copy.links().identity().guid();
            assertThat(guids.add(guid)).as(name).isTrue();
            copy.crash();
            copy.start();
            assertThat(copy.links().identity().guid()).isEqualTo(guid);
        }
    }

    @Test
    void aBackupGoesOnThroughLostReplies() throws Exception {
        Office shop = onDisk("shop");
        String large = "x".repeat(3_000_000);
        shop.mail(large).commitTo("orders");
        try (Proxy proxy = new Proxy(shop.port());
                WaybillConnectionFactory remote = new WaybillConnectionFactory(proxy.url())) {
            ByteArrayOutputStream out = new ByteArrayOutputStream() {
                @Override
                public synchronized void write(byte[] bytes, int offset, int length) {
                    super.write(bytes, offset, length);
                    proxy.loseReply(request -> request instanceof Request.Administer);
                }
            };
            remote.admin().backup(out);
            assertThat(proxy.losses()).isGreaterThan(2);
            DataDirectories.restore(new ByteArrayInputStream(out.toByteArray()), directory.resolve("restored"));
        }
        assertThat(text(keep(new Office("shop", directory.resolve("restored"))).take("orders"))
                        .equals(large))
                .isTrue();
    }

    @Test
    void aMessageThatLeftAfterTheBackupIsNotSentAgain() throws Exception {
        Office hq = office("hq");
        Office shop = onDisk("shop").peer("hq");
        shop.mail("before").with(Msmq.JOURNAL, Msmq.DEADLETTER).commitTo(SALES);
        shop.mail("plain").sendTo(SALES);
        byte[] backup = backup(shop);
        shop.dial(hq);
        hq.take("sales", 2);
        shop.close();

        DataDirectories.restore(new ByteArrayInputStream(backup), directory.resolve("restored"));
        Office restored =
                keep(new Office("shop", directory.resolve("restored"))).dial(hq);
        restored.mail("after").commitTo(SALES);
        assertThat(text(hq.take("sales"))).isEqualTo("after");
        assertThat(classOf(restored.take(Msmq.SYSTEM_DEADXACT)))
                .isEqualTo(MessageClass.NACK_SOURCE_COMPUTER_GUID_CHANGED);
        assertThat(hq.depth("sales") + restored.depth(Msmq.SYSTEM_DEADLETTER)).isZero();
    }
}
