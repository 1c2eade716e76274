package io.waybill.engine;

import io.waybill.store.Store;

/** The parts of the engine that every link uses. */
record Forwarding(
        Peers peers,
        KeyRing keys,
        Identity identity,
        Catalogue catalogue,
        Backlog backlog,
        Offers offers,
        Fates fates,
        Dispatch dispatch,
        Arrivals arrivals,
        FinalWords words,
        Transactions transactions,
        Bodies bodies,
        Budget budget,
        Reads reads,
        Effects effects,
        Store store,
        Timers wall,
        Timers uptime) {}
