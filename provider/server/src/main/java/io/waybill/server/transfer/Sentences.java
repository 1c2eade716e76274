package io.waybill.server.transfer;

/** Turns a failure into a sentence that others can follow. */
final class Sentences {
    private Sentences() {}

    static String of(Throwable failure) {
        String message = failure.getMessage() == null ? failure.toString() : failure.getMessage();
        return message.endsWith(".") ? message : message + ".";
    }
}
