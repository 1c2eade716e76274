package io.waybill.jms.errors;

import io.waybill.error.Refusal;
import jakarta.jms.IllegalStateException;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.MessageNotWriteableRuntimeException;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.ResourceAllocationRuntimeException;
import jakarta.jms.TransactionInProgressException;
import jakarta.jms.TransactionInProgressRuntimeException;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.TransactionRolledBackRuntimeException;

/** Chooses the JMS exception for a refusal, and the unchecked twin of a JMS exception. */
public final class JmsErrors {
    private JmsErrors() {}

    /** Returns the exception that JMS names for this refusal, with the refusal's code as its error code. */
    public static JMSException translate(Refusal refusal) {
        String text = refusal.getMessage();
        String code = refusal.code().name();
        JMSException error = refusal.rolledBack()
                ? new TransactionRolledBackException(text, code)
                : switch (refusal.code()) {
                    case MQ_ERROR_QUEUE_NOT_FOUND,
                            MQ_ERROR_QUEUE_DELETED,
                            MQ_ERROR_ILLEGAL_QUEUE_PATHNAME,
                            MQ_ERROR_MACHINE_NOT_FOUND,
                            MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION -> new InvalidDestinationException(text, code);
                    case MQ_ERROR_ACCESS_DENIED -> new JMSSecurityException(text, code);
                    case MQ_ERROR_INSUFFICIENT_RESOURCES -> new ResourceAllocationException(text, code);
                    case MQ_ERROR_ILLEGAL_PROPID, MQ_ERROR_ILLEGAL_PROPERTY_VALUE, MQ_ERROR_LABEL_TOO_LONG ->
                        new MessageFormatException(text, code);
                    case BAD_SELECTOR -> new InvalidSelectorException(text, code);
                    case CLIENT_ID_IN_USE -> new InvalidClientIDException(text, code);
                    case ILLEGAL_STATE, XAER_PROTO -> new IllegalStateException(text, code);
                    case XA_RBTIMEOUT, XA_RBROLLBACK -> new TransactionRolledBackException(text, code);
                    default -> new JMSException(text, code);
                };
        return causedBy(error, refusal);
    }

    /** Returns {@code error} with {@code cause} as both its cause and its linked exception: frameworks read either. */
    public static <E extends JMSException> E causedBy(E error, Exception cause) {
        error.setLinkedException(cause);
        error.initCause(cause);
        return error;
    }

    /** Returns what the simplified API throws where the classic one throws {@code error}. */
    public static JMSRuntimeException unchecked(JMSException error) {
        String text = error.getMessage();
        String code = error.getErrorCode();
        if (error instanceof IllegalStateException) {
            return new IllegalStateRuntimeException(text, code, error);
        } else if (error instanceof InvalidClientIDException) {
            return new InvalidClientIDRuntimeException(text, code, error);
        } else if (error instanceof InvalidDestinationException) {
            return new InvalidDestinationRuntimeException(text, code, error);
        } else if (error instanceof InvalidSelectorException) {
            return new InvalidSelectorRuntimeException(text, code, error);
        } else if (error instanceof JMSSecurityException) {
            return new JMSSecurityRuntimeException(text, code, error);
        } else if (error instanceof MessageFormatException) {
            return new MessageFormatRuntimeException(text, code, error);
        } else if (error instanceof MessageNotWriteableException) {
            return new MessageNotWriteableRuntimeException(text, code, error);
        } else if (error instanceof ResourceAllocationException) {
            return new ResourceAllocationRuntimeException(text, code, error);
        } else if (error instanceof TransactionInProgressException) {
            return new TransactionInProgressRuntimeException(text, code, error);
        } else if (error instanceof TransactionRolledBackException) {
            return new TransactionRolledBackRuntimeException(text, code, error);
        }
        return new JMSRuntimeException(text, code, error);
    }
}
