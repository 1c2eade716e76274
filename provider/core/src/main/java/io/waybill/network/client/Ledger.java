package io.waybill.network.client;

import io.waybill.protocol.Request;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The calls of one channel that are not yet known to have been carried out. Its channel's lock guards it. */
final class Ledger {
    /** An answer confirms the earlier calls of its session that wanted none. */
    private static final class Session {
        final ArrayDeque<Call> silent = new ArrayDeque<>(4);
        int awaiting;
        int silentInARow;
    }

    private static final int MOST_SILENT_IN_A_ROW = 1_024;

    private final Map<Long, Call> awaiting = new HashMap<>();
    private final Map<Integer, Session> sessions = new HashMap<>();

    void add(Call call) {
        Session session = sessions.computeIfAbsent(call.session, id -> new Session());
        if (call.answer == null) {
            session.silent.add(call);
            session.silentInARow++;
        } else {
            awaiting.put(call.number, call);
            session.awaiting++;
            session.silentInARow = 0;
        }
    }

    /** Returns whether the session's next call should ask for an answer, lest the ledger grow without bound. */
    boolean needsAnswer(int id) {
        Session session = sessions.get(id);
        return session != null && session.silentInARow >= MOST_SILENT_IN_A_ROW;
    }

    boolean awaitsAnswer(int id) {
        Session session = sessions.get(id);
        return session != null && session.awaiting > 0;
    }

    /**
     * Removes the calls that a lost connection has made moot: those about deliveries, and those that wait for or close a
     * session or the connection, unless there is work before them that must still be done.
     */
    List<Call> removeMoot() {
        Set<Integer> working = new HashSet<>();
        Set<Integer> closed = new HashSet<>();
        Set<Call> moot = new HashSet<>();
        for (Call call : all()) {
            boolean idle = !working.contains(call.session);
            if (call.request instanceof Request.Goodbye && working.isEmpty()) {
                return remove(any -> true);
            } else if (call.request instanceof Request.CloseSession && idle) {
                closed.add(call.session);
            } else if (call.concernsDeliveries() || (call.request instanceof Request.Sync && idle)) {
                moot.add(call);
            } else if (!call.diesWithConnection() && (call.answer != null || call.request instanceof Request.Send)) {
                working.add(call.session);
            }
        }
        return remove(call -> closed.contains(call.session) || moot.contains(call));
    }

    @Nullable
    Call awaiting(long ticket) {
        return awaiting.get(ticket);
    }

    /** Removes an answered call, and the silent ones that its answer covers. */
    void confirm(Call call, Consumer<Call> confirmed) {
        Session session = Objects.requireNonNull(sessions.get(call.session));
        awaiting.remove(call.number);
        session.awaiting--;
        while (!session.silent.isEmpty() && session.silent.getFirst().number < call.number) {
            confirmed.accept(session.silent.remove());
        }
        confirmed.accept(call);
        if (call.request instanceof Request.CloseSession && session.awaiting == 0) {
            sessions.remove(call.session);
        }
    }

    /** Removes the calls that match, and returns them in the order in which they were made. */
    List<Call> remove(Predicate<Call> matches) {
        List<Call> removed = new ArrayList<>();
        List<Call> calls = all();
        awaiting.clear();
        sessions.clear();
        for (Call call : calls) {
            if (matches.test(call)) {
                removed.add(call);
            } else {
                add(call);
            }
        }
        return removed;
    }

    /** Returns the calls in the order in which they were made. */
    List<Call> all() {
        List<Call> calls = new ArrayList<>(awaiting.values());
        for (Session session : sessions.values()) {
            calls.addAll(session.silent);
        }
        calls.sort(Comparator.comparingLong(call -> call.number));
        return calls;
    }
}
