package io.waybill.jms;

import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import javax.transaction.xa.XAException;

/** Chooses the XA error code for a refusal. A transaction manager draws conclusions from it, so it claims only what is sure. */
final class XaErrors {
    private XaErrors() {}

    static XAException of(int code, String why) {
        XAException error = new XAException(why);
        error.errorCode = code;
        return error;
    }

    static XAException of(Refusal refusal) {
        int code = switch (refusal.code()) {
            case XAER_NOTA -> XAException.XAER_NOTA;
            case XAER_DUPID -> XAException.XAER_DUPID;
            case XAER_PROTO -> XAException.XAER_PROTO;
            case XA_RBTIMEOUT -> XAException.XA_RBTIMEOUT;
            case XA_HEURCOM -> XAException.XA_HEURCOM;
            case XA_HEURRB -> XAException.XA_HEURRB;
            // Whatever else went wrong, the branch is as it was or in an unknown state: the manager is to try again.
            default -> refusal.rolledBack() ? XAException.XA_RBROLLBACK : XAException.XAER_RMFAIL;
        };
        XAException error = of(code, refusal.getMessage());
        error.initCause(JmsErrors.translate(refusal));
        return error;
    }
}
