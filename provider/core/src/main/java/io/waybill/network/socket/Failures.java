package io.waybill.network.socket;

import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import java.io.EOFException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Objects;
import javax.net.ssl.SSLException;

/** Says what a socket's exception means to whoever uses the connection. */
final class Failures {
    private Failures() {}

    static Refusal closedByOtherEnd() {
        return explain(new EOFException("The other end closed the connection"));
    }

    static Refusal explain(Throwable thrown) {
        Throwable failure =
                thrown instanceof DecoderException && thrown.getCause() != null ? thrown.getCause() : thrown;
        String message = Text.printable(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
        if (failure instanceof Refusal refusal) {
            return refusal;
        }
        if (failure instanceof NotSslRecordException) {
            // Its message shows the bytes, which may hold a password.
            return new Refusal(ErrorCode.BAD_SETTING, "The other end does not use TLS. Check the URL's scheme.");
        }
        if (failure instanceof SSLException && failure.getCause() instanceof GeneralSecurityException) {
            return new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The other end's TLS certificate was not accepted: " + message
                            + ". Check the host name and the setting 'tlsTrust'.",
                    failure);
        }
        if (failure instanceof SSLException && message.contains("Received fatal alert")) {
            return new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The other end refused TLS: " + message + ". Check the setting 'tlsCertificate'.",
                    failure);
        }
        if (!(failure instanceof IOException)) {
            System.getLogger(Failures.class.getName())
                    .log(System.Logger.Level.WARNING, "A connection ends because of an unexpected failure.", failure);
        }
        return new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, message + ".", failure);
    }
}
