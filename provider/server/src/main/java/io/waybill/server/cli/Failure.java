package io.waybill.server.cli;

import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.server.view.Json;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Ends a command with one sentence or two for its user, and an exit code. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Exit exit;
    private final @Nullable String errorCode;

    Failure(Exit exit, String message) {
        this(exit, null, message, null);
    }

    private Failure(Exit exit, @Nullable String errorCode, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.exit = exit;
        this.errorCode = errorCode;
    }

    static Failure of(Throwable thrown) {
        if (thrown instanceof Failure failure) {
            return failure;
        } else if (thrown instanceof CompletionException && thrown.getCause() != null) {
            return of(thrown.getCause());
        } else if (thrown instanceof JMSException refused) {
            return new Failure(Exit.of(refused.getErrorCode()), refused.getErrorCode(), thrown.getMessage(), thrown);
        } else if (thrown instanceof JMSRuntimeException refused) {
            return new Failure(Exit.of(refused.getErrorCode()), refused.getErrorCode(), thrown.getMessage(), thrown);
        } else if (thrown instanceof Refusal refused) {
            return new Failure(Exit.of(refused.code().name()), refused.code().name(), thrown.getMessage(), thrown);
        } else if (thrown instanceof IllegalArgumentException) {
            return new Failure(Exit.USAGE, null, thrown.getMessage(), thrown);
        } else if (thrown instanceof NoSuchFileException file) {
            return new Failure(Exit.USAGE, null, "There is no file " + Text.quote(file.getFile()) + ".", thrown);
        } else if (thrown instanceof AccessDeniedException file) {
            return new Failure(Exit.FAILED, null, "No permission to use " + Text.quote(file.getFile()) + ".", thrown);
        } else if (thrown instanceof OutOfMemoryError) {
            return new Failure(Exit.FAILED, null, "Out of memory. Give Java a larger heap with -Xmx.", thrown);
        } else if (thrown instanceof IOException) {
            return new Failure(Exit.FAILED, null, "Input or output failed: " + thrown.getMessage() + ".", thrown);
        }
        return new Failure(Exit.BUG, null, "Unexpected " + thrown, thrown);
    }

    Exit exit() {
        return exit;
    }

    /** Returns this failure with one more sentence, on what had been done before it. */
    Failure adding(String sentence) {
        return new Failure(exit, errorCode, getMessage() + " " + sentence, getCause());
    }

    /** Tells the user, on standard error. Only a fault in Waybill itself comes with a stack trace. */
    Exit report(Terminal terminal, boolean json) {
        if (json) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            fields.put("error", getMessage());
            fields.put("code", errorCode);
            terminal.note(Json.write(fields));
        } else {
            terminal.note("waybill: " + getMessage() + (errorCode == null ? "" : " [" + errorCode + "]"));
        }
        if (exit == Exit.BUG) {
            printStackTrace(terminal.err());
        }
        return exit;
    }
}
