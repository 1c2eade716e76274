package io.waybill.benchmarks;

/** How the client reaches the broker. */
enum Transport {
    EMBEDDED("embedded"),
    TCP("over TCP"),
    /** Three Waybill nodes, or an Artemis primary with its backup. */
    REPLICATED("replicated"),
    /** Producers at one broker and consumers at another: a Waybill link, or an Artemis core bridge. */
    FORWARDED("forwarded");

    final String phrase;

    Transport(String phrase) {
        this.phrase = phrase;
    }
}
