package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Subscription;
import io.waybill.security.Right;
import io.waybill.selector.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Opens and closes consumers, and takes their reports of progress. */
final class Receivers {
    private static final int MOST_PER_CONNECTION = 50_000;
    private static final int LONGEST_REASON = 1_000;

    private final Directory directory;
    private final Subscriptions subscriptions;
    private final Temporaries temporaries;
    private final Backlog backlog;
    private final Offers offers;
    private final Budget budget;
    private final Timers uptime;
    private long opened;

    Receivers(
            Directory directory,
            Subscriptions subscriptions,
            Temporaries temporaries,
            Backlog backlog,
            Offers offers,
            Budget budget,
            Timers uptime) {
        this.budget = budget;
        this.directory = directory;
        this.subscriptions = subscriptions;
        this.temporaries = temporaries;
        this.backlog = backlog;
        this.offers = offers;
        this.uptime = uptime;
    }

    void open(ClientSession session, Request.OpenConsumer request) {
        Client client = session.client;
        if (client.receivers.containsKey(request.consumer())) {
            return;
        }
        if (client.receivers.size() >= MOST_PER_CONNECTION) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    "A connection may have " + MOST_PER_CONNECTION + " consumers. Close those no longer used.");
        }
        Selector selector = Selector.parse(request.selector());
        Subscription subscription = request.subscription();
        String name = request.address().name();
        MessageQueue queue = subscription == null
                ? readable(client, name)
                : subscriptions.open(client, name, selector, subscription);
        if (subscription == null && queue.role == MessageQueue.Role.SUBSCRIPTION) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                    Text.quote(name) + " can be browsed as a queue, but only a subscriber can consume from it.");
        }
        if (queue.isForLink()) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                    Text.quote(name) + " belongs to a link. It can be browsed, but not consumed from.");
        }
        Selector viewed = subscription == null ? selector : null;
        backlog.prepareFor(viewed, queue);
        View view = queue.window.viewOf(viewed);
        Receiver receiver = new Receiver(request.consumer(), session, queue, view, request.prefetch(), budget, uptime);
        receiver.serial = ++opened;
        view.receivers.add(receiver);
        queue.receivers.add(receiver);
        session.receivers.add(receiver);
        client.receivers.put(receiver.id, receiver);
    }

    /** Returns a queue that the client may consume from or browse. */
    MessageQueue readable(Client client, String name) {
        MessageQueue queue = directory.use(client.user, Right.RECEIVE, name);
        if (queue.role == MessageQueue.Role.TEMPORARY) {
            temporaries.requireOwner(client, name);
        } else if (queue.subscriber != null) {
            directory.requireReader(client.user, queue.subscriber.topic());
        }
        return queue;
    }

    /** Returns the answer to a poll that must wait, or null. */
    @Nullable
    CompletableFuture<Reply> flow(ClientSession session, Request.Flow flow) {
        Receiver receiver = open(session, flow.consumer());
        if (receiver == null || flow.generation() < receiver.generation()) {
            return null;
        }
        receiver.advance(flow.tag());
        if (flow.generation() > receiver.generation()) {
            restart(receiver, flow.generation());
        }
        receiver.grantCredit(flow.poll());
        backlog.touch(receiver.queue);
        if (!flow.poll() || !receiver.ahead.isEmpty() || receiver.queue.deleted) {
            return null;
        }
        receiver.answerPoll();
        CompletableFuture<Reply> answer = new CompletableFuture<>();
        receiver.poll = answer;
        receiver.queue.attention.polling.add(receiver);
        return answer;
    }

    void giveBack(ClientSession session, Request.GiveBack request) {
        Receiver receiver = open(session, request.consumer());
        if (receiver != null && request.generation() > receiver.generation()) {
            receiver.advance(request.tag());
            restart(receiver, request.generation());
        }
    }

    void giveBack(List<Entry> unseen) {
        for (Entry entry : unseen) {
            offers.giveBack(entry);
        }
    }

    void reject(ClientSession session, Request.Reject request) {
        Receiver receiver = session.client.receivers.get(request.consumer());
        Entry entry = receiver == null ? null : receiver.find(candidate -> candidate.tag == request.tag());
        String reason = request.reason();
        if (entry != null) {
            entry.rejection = reason == null || reason.isBlank()
                    ? "The receiver rejected the message."
                    : reason.substring(0, Math.min(reason.length(), LONGEST_REASON));
        }
    }

    void close(ClientSession session, Request.CloseConsumer request) {
        Receiver receiver = open(session, request.consumer());
        if (receiver != null) {
            receiver.advance(request.tag());
            receiver.retreat(request.tag());
            close(receiver);
        }
    }

    /** Closes a consumer. What the application has begun stays with the session. */
    void close(Receiver receiver) {
        if (!receiver.closed) {
            MessageQueue queue = receiver.queue;
            receiver.closed = true;
            queue.receivers.remove(receiver);
            queue.window.leave(receiver);
            receiver.answerPoll();
            restart(receiver, receiver.generation());
            backlog.releaseGroupsIfDone(receiver);
            subscriptions.endIfUnused(queue);
            if (queue.receivers.isEmpty()) {
                backlog.trim(queue);
            }
        }
        receiver.session.forgetIfDone(receiver);
    }

    /** Takes back all that a consumer has, not knowing what its application saw: flags each, and charges the oldest. */
    void abandon(Receiver receiver) {
        List<Entry> outstanding = new ArrayList<>();
        receiver.take(0, Long.MAX_VALUE, outstanding);
        close(receiver);
        boolean oldest = true;
        for (Entry entry : outstanding) {
            offers.redeliver(entry, oldest);
            oldest = false;
        }
    }

    private void restart(Receiver receiver, int generation) {
        giveBack(receiver.restart(generation));
        receiver.queue.groups.releaseUnbegun(receiver);
        backlog.takeUpAside(receiver.queue, receiver);
        backlog.touch(receiver.queue);
    }

    private static @Nullable Receiver open(ClientSession session, int consumer) {
        Receiver receiver = session.client.receivers.get(consumer);
        return receiver == null || receiver.closed ? null : receiver;
    }
}
