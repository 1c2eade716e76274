package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.protocol.Reply;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Which of a session's numbered requests have taken effect, so that one repeated after a reconnection is not redone. */
final class Ledger {
    /** More requests than a client leaves unanswered. */
    private static final int MEMORY = 4_096;

    private record Refused(long number, long ordinal) {}

    private final ArrayDeque<Refused> refused = new ArrayDeque<>(0);
    private long last;
    private long ordinal;

    boolean stored;

    /** The outcome of the last request, if it was more than "done". A restart forgets it. */
    @Nullable
    CompletableFuture<Reply> lastOutcome;

    /** A refused request changed nothing that repeating it would double, so it is simply decided again. */
    boolean hasDone(long number) {
        if (number > last) {
            return false;
        }
        for (Refused earlier : refused) {
            if (earlier.number == number) {
                return false;
            }
        }
        return true;
    }

    boolean isLast(long number) {
        return number == last;
    }

    void record(long number, boolean done) {
        if (number <= last) {
            refused.removeIf(earlier -> earlier.number == number);
        }
        last = Math.max(last, number);
        lastOutcome = null;
        ordinal++;
        if (!done) {
            refused.add(new Refused(number, ordinal));
        }
        while (!refused.isEmpty() && refused.getFirst().ordinal < ordinal - MEMORY) {
            refused.removeFirst();
        }
    }

    void write(Encoder out) {
        out.putVarLong(last).putList(refused, (earlier, to) -> to.putVarLong(earlier.number));
    }

    static Ledger read(Decoder in) {
        Ledger ledger = new Ledger();
        ledger.stored = true;
        ledger.last = in.getVarLong();
        ledger.refused.addAll(in.getList(number -> new Refused(number.getVarLong(), 0)));
        return ledger;
    }
}
