package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Subscription;
import io.waybill.security.Right;
import io.waybill.selector.Selector;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Opens and ends subscriptions, by the rules that JMS gives for their names. */
final class Subscriptions {
    private final Catalogue catalogue;
    private final Directory directory;
    private final Temporaries temporaries;
    private final Sweeps sweeps;

    Subscriptions(Catalogue catalogue, Directory directory, Temporaries temporaries, Sweeps sweeps) {
        this.catalogue = catalogue;
        this.directory = directory;
        this.temporaries = temporaries;
        this.sweeps = sweeps;
    }

    static void checkTopicName(String name) {
        PathName.checkPlain(name, name);
        ForeignNames.checkTopic(name);
    }

    /** Returns the queue of a subscription, which is created or replaced as need be. */
    MessageQueue open(Client client, String topic, @Nullable Selector selector, Subscription how) {
        boolean temporary = topic.startsWith(PathName.TEMPORARY_PREFIX);
        if (temporary) {
            temporaries.requireTopic(topic);
            temporaries.requireOwner(client, topic);
        } else {
            checkTopicName(topic);
        }
        directory.requireReader(client.user, topic);
        String name = how.name();
        Subscriber wanted = new Subscriber(topic, selector, name, how.shared(), how.noLocal() ? client.origin : null);
        if (name == null) {
            return catalogue.subscribe(null, wanted, false);
        }
        if (how.durable() && !how.shared() && client.clientId == null) {
            throw new Refusal(
                    ErrorCode.ILLEGAL_STATE,
                    "An unshared durable subscription needs a client id. Call setClientID, or give the setting 'clientId'.");
        }
        String queueName =
                queueName(how.durable() ? PathName.SUBSCRIPTION_PREFIX : PathName.SHARED_PREFIX, client, name);
        MessageQueue existing = catalogue.named(queueName);
        if (existing != null && canJoin(client, existing, wanted)) {
            return existing;
        }
        if (how.durable()) {
            directory.require(client.user, Right.CREATE, topic);
        }
        if (existing != null) {
            var unused = sweeps.delete(existing);
        }
        return catalogue.subscribe(queueName, wanted, how.durable() && !temporary);
    }

    /** Returns false if the subscription must be replaced, and refuses if it can be neither joined nor replaced. */
    private boolean canJoin(Client client, MessageQueue queue, Subscriber wanted) {
        Subscriber present = Topics.subscriberOf(queue);
        directory.requireReader(client.user, present.topic());
        if (present.shared() != wanted.shared()) {
            throw violation(
                    queue,
                    "is " + (present.shared() ? "shared" : "unshared") + ". Unsubscribe it, or use another name.");
        }
        boolean same = present.takesTheSameAs(wanted);
        if (!queue.receivers.isEmpty() && !(same && wanted.shared())) {
            throw violation(queue, same ? "has a consumer already." : "is in use with another topic or selector.");
        }
        return same;
    }

    CompletableFuture<Reply> unsubscribe(Client client, String name) {
        MessageQueue queue = catalogue.named(queueName(PathName.SUBSCRIPTION_PREFIX, client, name));
        if (queue == null) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND,
                    "There is no durable subscription " + Text.quote(name)
                            + (client.clientId == null ? " without a client id." : " with this client id."));
        }
        directory.requireReader(client.user, Topics.subscriberOf(queue).topic());
        if (!queue.receivers.isEmpty()) {
            throw violation(queue, "has a consumer. Close it first.");
        }
        return sweeps.delete(queue);
    }

    /** Ends a subscription that is not durable, when its last consumer has left. */
    void endIfUnused(MessageQueue queue) {
        if (queue.subscriber != null
                && !queue.name.startsWith(PathName.SUBSCRIPTION_PREFIX)
                && queue.receivers.isEmpty()
                && !queue.deleted) {
            var unused = sweeps.delete(queue);
        }
    }

    private static String queueName(String prefix, Client client, String name) {
        if (name.isEmpty() || name.length() > PathName.LONGEST_NAME) {
            throw PathName.illegal(name, "A subscription's name has 1 to " + PathName.LONGEST_NAME + " characters.");
        }
        return prefix + (client.clientId == null ? "" : escape(client.clientId) + ";") + escape(name);
    }

    private static String escape(String part) {
        return part.replace("%", "%25").replace(";", "%3B");
    }

    private static Refusal violation(MessageQueue queue, String what) {
        return new Refusal(
                ErrorCode.MQ_ERROR_SHARING_VIOLATION,
                "The subscription "
                        + Text.quote(String.valueOf(Topics.subscriberOf(queue).name())) + " " + what);
    }
}
