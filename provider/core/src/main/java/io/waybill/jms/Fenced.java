package io.waybill.jms;

/** An XA session, which refuses work once another thread has ended its branch, as a pool sees it. */
public interface Fenced {
    /** Takes work outside a branch again. The caller knows that the session's user has left that transaction. */
    void liftFence();
}
