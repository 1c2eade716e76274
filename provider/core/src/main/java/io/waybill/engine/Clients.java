package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Event;
import io.waybill.protocol.Receipt;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** The lives of connections and sessions, and what is undone when one ends. */
final class Clients {
    private static final int MOST_SESSIONS = 10_000;

    private final Map<UUID, Client> attached = new HashMap<>();
    private final Map<String, Client> byClientId = new HashMap<>();
    private final Effects effects;
    private final Ledgers ledgers;
    private final Receivers receivers;
    private final Transactions transactions;
    private final Branches branches;
    private final Temporaries temporaries;
    private final Intake intake;

    Clients(
            Effects effects,
            Ledgers ledgers,
            Receivers receivers,
            Transactions transactions,
            Branches branches,
            Temporaries temporaries,
            Intake intake) {
        this.effects = effects;
        this.ledgers = ledgers;
        this.receivers = receivers;
        this.transactions = transactions;
        this.branches = branches;
        this.temporaries = temporaries;
        this.intake = intake;
    }

    void attach(Client client) {
        Client earlier = attached.get(client.id);
        Refusal stale = unavailable("A later attempt of the same connection has taken its place.");
        if (earlier != null && (earlier.epoch >= client.epoch || !Objects.equals(earlier.user, client.user))) {
            lose(client, stale);
            return;
        }
        if (earlier != null) {
            cut(earlier, stale);
            earlier.events.accept(new Event.Lost(stale));
        }
        if (ledgers.admit(client)) {
            attached.put(client.id, client);
            openSession(client, Channel.CONNECTION);
        } else {
            lose(client, stale);
        }
    }

    static Refusal unavailable(String why) {
        return new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, why);
    }

    /** Ends a connection without undoing anything, and tells it why. */
    static void lose(Client client, Refusal why) {
        silence(client, why);
        client.events.accept(new Event.Lost(why));
    }

    private static void silence(Client client, Refusal why) {
        client.ended = why;
        client.sessions.values().forEach(session -> session.outbox.abandon(why));
    }

    void claimClientId(Client client, String clientId) {
        if (clientId.isEmpty() || clientId.length() > PathName.LONGEST_NAME) {
            throw new Refusal(
                    ErrorCode.CLIENT_ID_IN_USE, "A client id has 1 to " + PathName.LONGEST_NAME + " characters.");
        }
        if (client.clientId != null && !client.clientId.equals(clientId)) {
            throw new Refusal(ErrorCode.ILLEGAL_STATE, "The connection has a client id already.");
        }
        Client holder = byClientId.putIfAbsent(clientId, client);
        if (holder != null && !holder.equals(client)) {
            throw new Refusal(
                    ErrorCode.CLIENT_ID_IN_USE, "Another connection has the client id " + Text.quote(clientId) + ".");
        }
        client.clientId = clientId;
        client.origin = clientId;
    }

    ClientSession openSession(Client client, int id) {
        if (client.sessions.size() > MOST_SESSIONS) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    "A connection may have " + MOST_SESSIONS + " sessions. Close those no longer used.");
        }
        return client.sessions.computeIfAbsent(id, number -> new ClientSession(number, client, effects));
    }

    void closeSession(ClientSession session, List<Receipt> receipts) {
        transactions.rollbackLocal(session, receipts);
        List.copyOf(session.receivers).forEach(receivers::close);
        undo(session);
        ledgers.forget(session);
        if (session.id != Channel.CONNECTION) {
            effects.whenStored(() -> session.client.sessions.remove(session.id));
        }
    }

    private void undo(ClientSession session) {
        branches.leave(session);
        transactions.rollbackLocal(session, List.of());
        List.copyOf(session.receivers).forEach(receivers::abandon);
        intake.dropStaged(session);
    }

    /** Releases what a connection holds. Its ended branches stay, since another connection may complete them. */
    void goodbye(Client client) {
        client.saidGoodbye = true;
        release(client);
    }

    private void release(Client client) {
        List.copyOf(client.sessions.values()).forEach(this::undo);
        temporaries.deleteAllOf(client);
        if (client.clientId != null) {
            byClientId.remove(client.clientId, client);
        }
    }

    void detach(Client client) {
        if (client.ended == null) {
            cut(client, unavailable("The connection has been closed."));
        }
    }

    private void cut(Client client, Refusal why) {
        silence(client, why);
        attached.remove(client.id);
        release(client);
        if (client.saidGoodbye) {
            ledgers.forget(client.id);
        } else {
            branches.cut(client);
            ledgers.keepForReturn(client);
        }
    }

    int count() {
        return attached.size();
    }

    void recheckAll() {
        attached.values().forEach(Client::recheck);
    }

    void loseAll(Refusal why) {
        attached.values().forEach(client -> lose(client, why));
        attached.clear();
    }
}
