package io.waybill.benchmarks;

/** How the client reaches the broker. */
enum Transport {
    EMBEDDED("embedded"),
    TCP("over TCP");

    final String phrase;

    Transport(String phrase) {
        this.phrase = phrase;
    }
}
