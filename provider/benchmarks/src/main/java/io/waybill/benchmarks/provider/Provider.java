package io.waybill.benchmarks.provider;

/** The providers that are compared. */
public enum Provider {
    WAYBILL("Waybill"),
    ARTEMIS("Artemis"),
    CLASSIC("Classic");

    private final String title;

    Provider(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    /** Needs this provider's jars, and no other's. */
    public Product load() {
        return switch (this) {
            case WAYBILL -> Waybill.product();
            case ARTEMIS -> Artemis.product();
            case CLASSIC -> Classic.product();
        };
    }
}
