package io.waybill.store.h2;

/** A read that waits its turn among the batches. It runs on the keeper's thread, and calls back from there. */
interface Read {
    void answer(Contents contents);
}
