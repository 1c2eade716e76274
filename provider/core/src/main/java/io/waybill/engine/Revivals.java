package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Address;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.Requests;
import io.waybill.message.Stamp;
import io.waybill.security.Right;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes a dead letter or a journal copy a live message again, and finds the queue that it was meant for. */
record Revivals(Catalogue catalogue, Directory directory) {

    /** Returns the message as it was sent, but without its timers, which have run out or soon would. */
    static Envelope revive(Envelope spent, UUID guid) {
        Stamp stamp = Objects.requireNonNull(spent.stamp());
        Head head = withoutTimers(spent.head());
        Requests requests = head.requests();
        Stamp live = null;
        String addressed = stamp.responseFormatName();
        if (addressed != null && !addressed.equals(head.headers().destination().name())) {
            // An acknowledgment that could not be delivered has the stamp of the message that it is about.
            live = new Stamp(
                    stamp.messageClass(),
                    false,
                    stamp.inDoubt(),
                    stamp.reason(),
                    stamp.destinationQueue(),
                    stamp.responseFormatName(),
                    stamp.subscription());
        } else if (requests.connectorType() != null) {
            live = new Stamp(requests.connectorClass(), false, false, null, null, requests.responseFormatName(), null);
        }
        return new Envelope(
                head,
                spent.body(),
                live,
                spent.sender(),
                spent.isForeign() ? spent.source() : guid,
                spent.isForeign() ? spent.transit() : null);
    }

    private static Head withoutTimers(Head head) {
        Headers was = head.headers();
        Requests asked = was.requests();
        if (asked.timeToReachQueueMs() != Requests.UNSET) {
            asked = new Requests(
                    asked.acknowledge(),
                    asked.adminQueue(),
                    asked.journal(),
                    asked.deadLetterQueue(),
                    Requests.UNSET,
                    asked.trace(),
                    asked.authLevel(),
                    asked.privLevel(),
                    asked.connectorType(),
                    asked.connectorClass(),
                    asked.responseFormatName());
        } else if (was.timeToLiveMs() == 0 && was.delayMs() == 0) {
            return head;
        }
        return Head.encode(new Headers(
                was.id(),
                was.bodyType(),
                was.persistent(),
                was.priority(),
                was.timestampMs(),
                0,
                0,
                was.destination(),
                was.replyTo(),
                was.correlationId(),
                was.type(),
                asked,
                was.properties()));
    }

    /** Returns the name of the one queue that this copy was for: the other copies of a list or a topic had their own fates. */
    String destinationOf(Envelope spent) {
        Address written = spent.head().headers().destination();
        Stamp stamp = Objects.requireNonNull(spent.stamp());
        String own = Sightings.destinationOf(spent);
        if (stamp.isOfDivertedMessage()) {
            return own;
        } else if (written.isTopic()) {
            return subscriptionOf(written.name(), stamp.subscription());
        } else if (PathName.isList(written.name())) {
            return own;
        } else if (!own.equals(written.name()) && written.name().equals(stamp.responseFormatName())) {
            throw new Refusal(
                    ErrorCode.ILLEGAL_STATE,
                    "It is an acknowledgment or a report that lost its own class when it died, and would pass for a"
                            + " plain message. Name the queue to replay it as one.");
        }
        return written.name();
    }

    private String subscriptionOf(String topic, @Nullable String name) {
        List<String> matches = new ArrayList<>();
        for (MessageQueue queue : catalogue.subscriptionsNamed(name)) {
            if (new TopicPattern(Topics.subscriberOf(queue).topic()).matches(TopicPattern.words(topic))) {
                matches.add(queue.name);
            }
        }
        if (matches.size() != 1) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND,
                    "The topic " + Text.quote(topic) + " has "
                            + (matches.isEmpty() ? "no durable subscription" : "several durable subscriptions")
                            + (name == null ? " that it was for" : " named " + Text.quote(name))
                            + ". Name the queue to replay to.");
        }
        return matches.get(0);
    }

    /** Returns where a replayed message goes first: as {@link #target}, or into an outgoing queue. */
    Parcel.Placement placement(@Nullable String user, String name) {
        Remote remote = directory.remote(name);
        if (remote == null) {
            return new Parcel.Placement(target(user, name), null, null);
        }
        return directory.allows(user, Right.ADMINISTER, remote.rightName())
                ? directory.way(remote)
                : directory.placement(user, name);
    }

    /** Returns a queue that exists and that an operator may put messages in, which a subscription's can be. */
    MessageQueue target(@Nullable String user, String name) {
        if (name.startsWith(PathName.SUBSCRIPTION_PREFIX)) {
            return directory.existing(user, Right.ADMINISTER, name);
        }
        MessageQueue queue = directory.find(user, Right.SEND, directory.local(name), name);
        boolean administered = directory.allows(user, Right.ADMINISTER, queue == null ? name : queue.name);
        return Directory.writable(directory.existing(user, administered ? Right.ADMINISTER : Right.SEND, name));
    }
}
