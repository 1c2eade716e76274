package io.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CloseWaitTest {
    @Test
    void anInterruptDoesNotCutShortTheWaitForAClose() throws Exception {
        WaybillUrl url = WaybillUrl.parse("waybill:mem:" + UUID.randomUUID());
        try (QueueManager manager = QueueManager.open(url)) {
            interruptWhileClosing(new Link(manager, null, null, lost -> {}));
        }
    }

    private static void interruptWhileClosing(Link link) throws Exception {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        FutureTask<Boolean> closing = new FutureTask<>(() -> {
            long startNs = System.nanoTime();
            link.awaitClose(answer);
            return answer.isDone() || System.nanoTime() - startNs > TimeUnit.SECONDS.toNanos(2);
        });
        Thread closer = new Thread(closing);
        closer.start();
        for (int i = 0; i < 3; i++) {
            await().pollInterval(Duration.ofMillis(5))
                    .until(() -> closing.isDone()
                            || (closer.getState() == Thread.State.TIMED_WAITING && !closer.isInterrupted()));
            closer.interrupt();
        }
        answer.complete(null);
        assertThat(closing.get()).isTrue();
    }
}
