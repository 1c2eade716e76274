package io.waybill.benchmarks.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;

/**
 * Sets what arrived against what was sent, and holds each producer within its window. It keeps a count and a sum of
 * hashes for each producer, so its cost is constant, and a loss that a duplicate hides still shows. A slot is a place
 * where a message should turn up: one queue, or one subscription.
 */
final class Ledger {
    private static final int PRODUCER_BITS = 8;
    // Each producer's arrivals have cache lines of their own.
    private static final int STRIDE = 16;
    private static final int COUNT = 8;
    private static final int HASHES = 9;
    private static final int WAKE_AT = 10;

    private final AtomicLongArray arrivals;
    private final AtomicReferenceArray<Thread> waiting;
    private final List<Account> accounts = new ArrayList<>();

    Ledger(int producers) {
        arrivals = new AtomicLongArray(producers * STRIDE + STRIDE);
        waiting = new AtomicReferenceArray<>(producers);
        for (int producer = 0; producer < producers; producer++) {
            accounts.add(new Account(producer));
            arrivals.set(producer * STRIDE + WAKE_AT, Long.MAX_VALUE);
        }
    }

    static long id(int producer, long sequence) {
        return sequence << PRODUCER_BITS | producer;
    }

    static long sequence(long id) {
        return id >>> PRODUCER_BITS;
    }

    Account account(int producer) {
        return accounts.get(producer);
    }

    void arrived(long id, int slot) {
        int producer = (int) id & ((1 << PRODUCER_BITS) - 1);
        int base = producer * STRIDE;
        arrivals.addAndGet(base + HASHES, hash(id, slot, 1));
        if (arrivals.incrementAndGet(base + COUNT) == arrivals.get(base + WAKE_AT)) {
            LockSupport.unpark(waiting.get(producer));
        }
    }

    long arrivals() {
        return accounts.stream().mapToLong(Account::arrivals).sum();
    }

    /** Waits for what is still on its way, once the producers have stopped. */
    void awaitArrivals(Trial trial) throws InterruptedException, ExecutionException {
        if (!trial.holdsInTime(() -> arrivals() >= expected())) {
            audit();
        }
    }

    /** Throws unless each message arrived exactly once in each of its slots. */
    void audit() {
        if (arrivals() != expected()) {
            throw new IllegalStateException(arrivals() + " messages arrived of " + expected() + " sent");
        }
        for (Account account : accounts) {
            if (account.hashes != arrivals.get(account.producer * STRIDE + HASHES)) {
                throw new IllegalStateException("the messages that arrived are not those that were sent");
            }
        }
    }

    private long expected() {
        return accounts.stream().mapToLong(account -> account.expected).sum();
    }

    /** Slot s weighs 2s + 1, so that a range of slots weighs a difference of squares. An id counts by its low half. */
    private static long hash(long id, long firstSlot, long slots) {
        long mixed = ((int) id + 0x632B_E59B_D9B4_E019L) * 0x9E37_79B9_7F4A_7C15L;
        return (mixed ^ (mixed >>> 29)) * slots * (2 * firstSlot + slots);
    }

    /** One producer's side, for its own thread. */
    final class Account {
        private final int producer;
        private long sequence;
        private long expected;
        private long hashes;
        private long knownArrivals;

        private Account(int producer) {
            this.producer = producer;
        }

        /** Returns the id of a new message that should arrive in {@code slots} slots from {@code firstSlot} on. */
        long issue(int firstSlot, int slots) {
            long id = id(producer, sequence++);
            expected += slots;
            hashes += hash(id, firstSlot, slots);
            return id;
        }

        /** Once {@code window} arrivals are outstanding, waits until half are, so that wake-ups are rare. */
        void awaitRoom(long window, Trial trial) {
            if (expected - knownArrivals < window) {
                return;
            }
            knownArrivals = arrivals();
            if (expected - knownArrivals >= window) {
                waiting.set(producer, Thread.currentThread());
                arrivals.set(producer * STRIDE + WAKE_AT, expected - window / 2);
                while (arrivals() < expected - window / 2 && trial.isRunning()) {
                    LockSupport.parkNanos(50_000_000);
                }
            }
        }

        private long arrivals() {
            return arrivals.get(producer * STRIDE + COUNT);
        }
    }
}
