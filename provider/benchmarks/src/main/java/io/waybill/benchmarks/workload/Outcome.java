package io.waybill.benchmarks.workload;

/**
 * What a run found.
 *
 * @param figure the measurement in its row's unit, or NaN if there is none
 * @param note further figures, or why there is none
 */
public record Outcome(double figure, String note) {
    /** The outcome of a provider that does not have what the row needs. */
    public static final Outcome LACKS_IT = none("lacks it");

    private static final String FAILED = "failed: ";

    static Outcome of(double figure) {
        return new Outcome(figure, "");
    }

    public static Outcome none(String reason) {
        return new Outcome(Double.NaN, reason);
    }

    public static Outcome failure(String cause) {
        return none(FAILED + cause);
    }

    public boolean isFailure() {
        return note.startsWith(FAILED);
    }

    public boolean isMeasured() {
        return !Double.isNaN(figure);
    }
}
