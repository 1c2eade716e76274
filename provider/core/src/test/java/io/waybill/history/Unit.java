package io.waybill.history;

/**
 * What takes effect together or not at all: a transaction, or one send or acknowledgment outside any. Its outcome is
 * unknown until it is told otherwise. One thread uses it at a time.
 */
public final class Unit {
    /** What the application was told. */
    enum Outcome {
        UNKNOWN,
        CONFIRMED,
        REFUSED
    }

    final boolean transactional;
    final Span span;
    volatile Outcome outcome = Outcome.UNKNOWN;
    private final History history;

    Unit(History history, boolean transactional, Span span) {
        this.history = history;
        this.transactional = transactional;
        this.span = span;
    }

    /** Call it before the send, and in the order of the sends. */
    public Unit send(Mail mail) {
        history.add(mail, this);
        return this;
    }

    public Unit consume(Sighting sighting) {
        sighting.unit = this;
        return this;
    }

    public Unit reject(Sighting sighting) {
        sighting.rejected = true;
        return consume(sighting);
    }

    /** The send, commit or acknowledgment has returned. */
    public void confirm() {
        end(Outcome.CONFIRMED);
    }

    /** It was refused, rolled back, or given up before its commit was asked for. */
    public void refuse() {
        end(Outcome.REFUSED);
    }

    private void end(Outcome told) {
        outcome = told;
        span.end();
    }

    @Override
    public String toString() {
        return (transactional ? "transaction " : "call ") + span.from + " (" + outcome + ")";
    }
}
