package io.waybill.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.ResourceAllocationRuntimeException;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Fills a real file system of 96 MiB: a tmpfs that it mounts where it may, or else the empty one that the property
 * {@code store.smallDisk} names. Without either it is skipped.
 */
class FullDiskTest {
    private static final long PATIENCE_MS = 60_000;

    @TempDir
    Path mountPoint;

    private Path disk;
    private WaybillConnectionFactory factory;
    private JMSContext context;
    private long sent;
    private long received;

    @BeforeEach
    void mount() throws Exception {
        String given = System.getProperty("store.smallDisk");
        assumeTrue(given != null || Tmpfs.mount(mountPoint), "no right to mount");
        disk = Files.createTempDirectory(given != null ? Path.of(given) : mountPoint, "full");
        assertThat(disk.toFile().getTotalSpace())
                .as("the size of the file system to fill")
                .isLessThan(300 << 20);
        start();
    }

    private void start() {
        factory = new WaybillConnectionFactory("waybill:file:" + disk + "?diskReserve=8MiB&memoryLimit=64MiB");
        context = factory.createContext(JMSContext.SESSION_TRANSACTED);
    }

    @AfterEach
    void unmount() throws Exception {
        if (factory != null) {
            factory.close();
        }
        if (disk != null) {
            Specimen.empty(disk);
            Files.delete(disk);
            assertThat(!disk.startsWith(mountPoint) || Tmpfs.unmount(mountPoint))
                    .isTrue();
        }
    }

    /** Returns false if the messages were refused for lack of room. */
    private boolean send(int count, int bytes) {
        try {
            for (int i = 0; i < count; i++) {
                context.createProducer().send(context.createQueue("orders"), SoakLane.body(sent + i, bytes));
            }
            context.commit();
            sent += count;
            return true;
        } catch (ResourceAllocationRuntimeException full) {
            assertThat(full).hasMessageContainingAll(disk.toString(), "diskReserve");
        } catch (TransactionRolledBackRuntimeException doomed) {
            assertThat(doomed).hasMessageContaining("diskReserve");
        }
        context.rollback();
        return false;
    }

    private void assertSendsAreRefused() {
        await().atMost(Duration.ofMillis(PATIENCE_MS)).pollInSameThread().until(() -> !send(1, 100));
        try (JMSContext plain = factory.createContext()) {
            assertThatThrownBy(() -> plain.createProducer().send(plain.createQueue("orders"), "one more"))
                    .isInstanceOf(ResourceAllocationRuntimeException.class)
                    .hasCauseInstanceOf(ResourceAllocationException.class);
        }
    }

    private void drain(int batch, Runnable afterEach) {
        try (JMSConsumer consumer = context.createConsumer(context.createQueue("orders"))) {
            while (received < sent) {
                assertThat(ByteBuffer.wrap(consumer.receiveBody(byte[].class, PATIENCE_MS))
                                .getLong())
                        .isEqualTo(received);
                if (++received % batch == 0 || received == sent) {
                    context.commit();
                    afterEach.run();
                }
            }
        }
    }

    private void assertSendingResumes() {
        await().atMost(Duration.ofMillis(PATIENCE_MS)).pollInSameThread().until(() -> send(1, 100));
        drain(1, () -> {});
    }

    /** Takes every free byte, as another program might. */
    private void fill() {
        try (OutputStream out = new FileOutputStream(disk.resolve("filler").toFile(), true)) {
            for (byte[] block = new byte[4096]; ; ) {
                out.write(block);
            }
        } catch (IOException full) {
            assertThat(disk.resolve("filler")).exists();
        }
    }

    @Test
    void aDiskFullOfMessagesRefusesMoreAndIsFreedByDraining() {
        while (send(100, 2_000)) {
            assertThat(sent).isLessThan(300_000);
        }
        assertThat(sent).isGreaterThan(10_000);
        drain(100, () -> {});
        assertSendingResumes();
    }

    @Test
    void aBacklogDrainsWhileAnotherProgramTakesEveryByteThatIsFreed() throws IOException {
        while (sent < 60_000) {
            assertThat(send(500, 100)).isTrue();
        }
        fill();
        assertSendsAreRefused();
        drain(20, this::fill);
        Files.delete(disk.resolve("filler"));
        assertSendingResumes();
    }

    @Test
    void aStoreStopsAndStartsOnAFullDisk() throws IOException {
        assertThat(send(500, 1_000)).isTrue();
        factory.close();
        fill();
        start();
        assertSendsAreRefused();
        fill();
        factory.close();
        fill();
        start();
        drain(1, () -> {});
        Files.delete(disk.resolve("filler"));
        assertSendingResumes();
    }
}
