package io.waybill.cluster.raft;

import io.waybill.cluster.LocalGroup;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ArrearsTest {
    @Test
    void aFollowerThatIsFarBehindTakesMoreOnlyWhenItHasCaughtUpOrTheLeaderMustHaveItsAnswer() throws Exception {
        Arrears arrears = new Arrears(100);
        arrears.add(101, Duration.ofDays(1));
        arrears.add(1, Duration.ofMillis(1));
        FutureTask<Void> next = new FutureTask<>(() -> {
            arrears.add(1, Duration.ofDays(1));
            return null;
        });
        Thread caller = new Thread(next);
        caller.start();
        LocalGroup.patiently().until(() -> caller.getState() == Thread.State.TIMED_WAITING);

        arrears.subtract(2);

        next.get();
    }
}
