package io.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.message.Stamp;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LateWordTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Word came later from 'hq': ACK_RECEIVE. The message was received.        | true
            Word came later from 'hq': ACK_REACH_QUEUE. The message reached its queue. | true
            Word came later from 'hq': NACK_RECEIVE_REJECTED. Not for 'hq': ACK_RECEIVE. | false
            No word of the message's receipt came in time. It may have been received. | false
            """)
    void theWordingThatIsStoredInDeadLettersKeepsItsMeaning(String reason, boolean gotThrough) {
        Stamp stored = new Stamp(MessageClass.NACK_REACH_QUEUE_TIMEOUT, true, false, reason, null, null, null);

        assertThat(LateWord.gotThrough(stored)).isEqualTo(gotThrough);
    }
}
