package io.waybill.server.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a command ended. Scripts rely on the codes. */
enum Exit {
    DONE(0, "Done."),
    FAILED(1, "Refused, or input or output failed."),
    USAGE(2, "A bad option, URL, selector, name or configuration file."),
    UNREACHABLE(3, "The queue manager cannot be reached."),
    DENIED(4, "A wrong password, or a missing right."),
    NOT_FOUND(5, "No such queue."),
    NOTHING(6, "No message or acknowledgment came in time."),
    NEGATIVE(7, "The message met a negative fate."),
    UNKNOWN(8, "Cut off: the command may or may not have taken effect."),
    STORE(9, "The data directory is locked, damaged or failed."),
    BUG(70, "A fault in Waybill itself.");

    private final int code;
    private final String meaning;

    Exit(int code, String meaning) {
        this.code = code;
        this.meaning = meaning;
    }

    /** Returns the exit for a {@code JMSException}'s error code. */
    static Exit of(@Nullable String errorCode) {
        return switch (String.valueOf(errorCode)) {
            case "BAD_SETTING",
                    "BAD_SELECTOR",
                    "MQ_ERROR_ILLEGAL_QUEUE_PATHNAME",
                    "MQ_ERROR_ILLEGAL_PROPERTY_VALUE",
                    "MQ_ERROR_ILLEGAL_PROPID",
                    "MQ_ERROR_INSUFFICIENT_PROPERTIES",
                    "MQ_ERROR_LABEL_TOO_LONG" -> USAGE;
            case "MQ_ERROR_SERVICE_NOT_AVAILABLE" -> UNREACHABLE;
            case "MQ_ERROR_ACCESS_DENIED" -> DENIED;
            case "MQ_ERROR_QUEUE_NOT_FOUND", "MQ_ERROR_QUEUE_DELETED", "MQ_ERROR_MACHINE_NOT_FOUND" -> NOT_FOUND;
            case "OUTCOME_UNKNOWN", "MQ_ERROR_IO_TIMEOUT" -> UNKNOWN;
            case "STORE_LOCKED", "STORE_DAMAGED", "STORE_TOO_NEW", "STORE_FAILED" -> STORE;
            default -> FAILED;
        };
    }

    static Map<String, String> meanings() {
        Map<String, String> meanings = new LinkedHashMap<>();
        for (Exit exit : values()) {
            meanings.put(String.format("%2d", exit.code), exit.meaning);
        }
        return meanings;
    }

    int code() {
        return code;
    }
}
