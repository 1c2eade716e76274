package io.waybill.history;

/** A broken promise. */
public record Violation(Rule rule, String detail) {
    /** The promises. */
    public enum Rule {
        /** Nothing confirmed is lost. */
        LOST,
        /** Nothing refused, rolled back, purged or never sent appears. */
        APPEARED,
        /** A confirmed receive never comes back. */
        CAME_BACK,
        /** Any repeat is flagged, with a higher delivery count. */
        UNFLAGGED,
        WRONG_BYTES,
        /** No timeout is reported before its time. */
        EARLY,
        /** Transactions are whole. */
        TORN,
        /** Order holds for each producer and priority. */
        ORDER,
        /** A message has one fate, and its acknowledgments, dead letter and journal copies match it. */
        FATE;

        /** Returns whether a history can break it for certain before every queue has been drained. */
        public boolean isSafety() {
            return this != LOST && this != FATE && this != TORN;
        }
    }

    @Override
    public String toString() {
        return rule + ": " + detail;
    }
}
