package io.waybill.network.client;

import io.waybill.protocol.Request;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a connection holds at the queue manager, as the calls that would open it again: its client id, temporary
 * destinations, sessions and consumers. Its channel's lock guards it.
 */
final class Holdings {
    private record ConsumerKey(int consumer) {}

    private static final String CLIENT_ID = "clientId";

    /** In the order of opening, so each thing follows those that it needs. */
    private final Map<Object, Call> openers = new LinkedHashMap<>();

    /** Notes a call as it is made. A consumer is let go at once: restoring it could bring back a deleted subscription. */
    void made(Call call) {
        Object key = key(call);
        if (key != null) {
            openers.putIfAbsent(key, call);
        } else if (call.request instanceof Request.CloseConsumer close) {
            dropConsumer(close.consumer());
        } else if (call.request instanceof Request.CloseSession) {
            openers.values()
                    .removeIf(
                            opener -> opener.session == call.session && opener.request instanceof Request.OpenConsumer);
        }
    }

    void confirmed(Call call) {
        call.confirmed = true;
        if (call.request instanceof Request.CloseSession) {
            openers.remove(call.session);
        }
    }

    void answered(Call call, boolean carriedOut) {
        if (!carriedOut) {
            openers.remove(key(call), call);
        } else if (call.request instanceof Request.DeleteTemporary delete) {
            openers.remove(delete.address());
        }
    }

    boolean holds(Call opener) {
        return openers.containsKey(key(opener));
    }

    void dropConsumer(int consumer) {
        openers.remove(new ConsumerKey(consumer));
    }

    /** Returns whether the call would open a consumer that has been closed since. */
    boolean opensClosedConsumer(Call call) {
        return call.request instanceof Request.OpenConsumer && !holds(call);
    }

    /** Returns the calls that restore what was confirmed. The others are still in the ledger, and are repeated from there. */
    List<Call> restoring() {
        return openers.values().stream().filter(call -> call.confirmed).toList();
    }

    private static @Nullable Object key(Call call) {
        if (call.request instanceof Request.OpenConsumer open) {
            return new ConsumerKey(open.consumer());
        }
        if (call.request instanceof Request.CreateTemporary create) {
            return create.address();
        }
        if (call.request instanceof Request.OpenSession) {
            return call.session;
        }
        return call.request instanceof Request.ClaimClientId ? CLIENT_ID : null;
    }
}
