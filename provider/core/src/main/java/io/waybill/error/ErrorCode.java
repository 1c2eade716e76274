package io.waybill.error;

/** Why a request was refused. The name is what {@code JMSException.getErrorCode()} returns: MSMQ's, where it has one. */
public enum ErrorCode {
    MQ_ERROR_ACCESS_DENIED,
    MQ_ERROR_ILLEGAL_QUEUE_PATHNAME,
    MQ_ERROR_ILLEGAL_PROPERTY_VALUE,
    MQ_ERROR_ILLEGAL_PROPID,
    MQ_ERROR_INSUFFICIENT_PROPERTIES,
    MQ_ERROR_INSUFFICIENT_RESOURCES,
    MQ_ERROR_INVALID_PARAMETER,
    MQ_ERROR_IO_TIMEOUT,
    MQ_ERROR_LABEL_TOO_LONG,
    MQ_ERROR_MACHINE_NOT_FOUND,
    MQ_ERROR_MESSAGE_NOT_FOUND,
    MQ_ERROR_NO_INTERNAL_USER_CERT,
    MQ_ERROR_PROPERTY,
    MQ_ERROR_QUEUE_DELETED,
    MQ_ERROR_QUEUE_EXISTS,
    MQ_ERROR_QUEUE_NOT_FOUND,
    /** The queue manager is stopped or unreachable, and the request had no effect. */
    MQ_ERROR_SERVICE_NOT_AVAILABLE,
    /** A subscription is in use, or is of another kind. */
    MQ_ERROR_SHARING_VIOLATION,
    MQ_ERROR_TRANSACTION_USAGE,
    MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,

    BAD_SETTING,
    BAD_SELECTOR,
    /** Bytes that are not what their format demands. */
    MALFORMED,
    CLIENT_ID_IN_USE,
    ILLEGAL_STATE,
    /** An operator ended the consumer. */
    CONSUMER_DROPPED,
    /** A reconnection undid the earlier steps of this call, which had no effect. */
    INTERRUPTED,
    /** The call was cut off, and may or may not have taken effect. */
    OUTCOME_UNKNOWN,
    /** A peer is not the queue manager that it was, so a link to it could lose or double messages. */
    PEER_IDENTITY,
    STORE_LOCKED,
    STORE_DAMAGED,
    STORE_TOO_NEW,
    STORE_FAILED,

    XAER_NOTA,
    XAER_DUPID,
    XAER_PROTO,
    XA_RBTIMEOUT,
    XA_RBROLLBACK,
    /** An operator committed the branch. */
    XA_HEURCOM,
    /** An operator rolled the branch back. */
    XA_HEURRB;

    /** Returns whether a queue manager that stopped for this reason failed, and was not just asked to stop. */
    public boolean isStoreFault() {
        return this == STORE_FAILED || this == STORE_DAMAGED;
    }
}
