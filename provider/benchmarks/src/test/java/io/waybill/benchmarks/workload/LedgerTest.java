package io.waybill.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.api.Test;

class LedgerTest {
    private final Ledger ledger = new Ledger(2);

    @Test
    void messagesMayArriveInAnyOrder() {
        long first = ledger.account(0).issue(0, 2);
        long second = ledger.account(1).issue(5, 1);
        ledger.arrived(second, 5);
        ledger.arrived(first, 1);
        ledger.arrived(first, 0);

        assertThatNoException().isThrownBy(ledger::audit);
    }

    @Test
    void aLostMessageFailsTheAudit() {
        ledger.arrived(ledger.account(0).issue(0, 1), 0);
        ledger.account(0).issue(0, 1);

        assertThatIllegalStateException().isThrownBy(ledger::audit).withMessage("1 messages arrived of 2 sent");
    }

    @Test
    void aDuplicateDoesNotMakeUpForALoss() {
        long first = ledger.account(0).issue(0, 1);
        ledger.account(0).issue(0, 1);
        ledger.arrived(first, 0);
        ledger.arrived(first, 0);

        assertThatIllegalStateException().isThrownBy(ledger::audit).withMessageContaining("not those that were sent");
    }

    @Test
    void aMessageInTheWrongQueueFailsTheAudit() {
        ledger.arrived(ledger.account(0).issue(3, 1), 4);

        assertThatIllegalStateException().isThrownBy(ledger::audit).withMessageContaining("not those that were sent");
    }
}
