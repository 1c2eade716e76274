package io.waybill.engine;

import io.waybill.Msmq;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.BodyType;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.MessageIds;
import io.waybill.message.Requests;
import io.waybill.message.Stamp;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes acknowledgment messages, and puts each in its sender's administration queue. */
final class Acknowledgments {
    private static final List<String> COPIED = List.of(Msmq.LABEL, Msmq.APP_SPECIFIC, Msmq.EXTENSION);

    private final Backlog backlog;
    private final Catalogue catalogue;
    private final Directory directory;
    private final Identity identity;
    private final Timers wall;
    private final MessageIds ids;
    final Counts issued = new Counts();

    Acknowledgments(
            Backlog backlog, Catalogue catalogue, Directory directory, Identity identity, Timers wall, MessageIds ids) {
        this.backlog = backlog;
        this.catalogue = catalogue;
        this.directory = directory;
        this.identity = identity;
        this.wall = wall;
        this.ids = ids;
    }

    /** Returns the administration queue that a sender named, or refuses it. */
    MessageQueue adminQueue(@Nullable String sender, String name) {
        MessageQueue queue = directory.target(sender, name);
        if (!queue.settings.kind().accepts(false)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_TRANSACTION_USAGE,
                    Text.quote(queue.name) + " is transactional, so it cannot be the " + Msmq.ADMIN_QUEUE + ".");
        }
        return queue;
    }

    /** Issues the acknowledgment of a fate, if the sender asked for it. */
    void issue(Fate fate) {
        Letter original = fate.letter();
        Requests requests = original.requests();
        String name = requests.adminQueue();
        if (name == null || !requests.asksFor(fate.outcome()) || original.isAcknowledgment()) {
            return;
        }
        issued.add(fate.outcome());
        Envelope envelope = write(fate, name);
        String obstacle;
        try {
            MessageQueue queue = adminQueue(original.envelope().sender(), name);
            if (queue.hasRoomFor(envelope.size())) {
                backlog.add(queue, new Letter(envelope, false, original.durable()));
                return;
            }
            obstacle = "It is full.";
        } catch (Refusal refusal) {
            obstacle = refusal.getMessage();
        }
        // It keeps its own class: that is the news which the sender asked for.
        String reason = fate.reason() + " This acknowledgment could not go to " + Text.quote(name) + ". " + obstacle;
        Stamp stamp = new Fate(original, fate.queue(), fate.outcome(), reason).stamp(fate.outcome(), true);
        backlog.add(
                catalogue.system(Msmq.SYSTEM_DEADLETTER),
                new Letter(envelope.withStamp(stamp), false, original.durable()));
    }

    private Envelope write(Fate fate, String adminQueue) {
        Headers original = fate.headers();
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        for (String name : COPIED) {
            Object value = original.properties().get(name);
            if (value != null) {
                properties.put(name, value);
            }
        }
        boolean withBody = fate.outcome().isNegative() && original.requests().privLevel() == 0;
        int journal = original.requests().journal();
        Headers headers = new Headers(
                ids.next(),
                withBody ? original.bodyType() : BodyType.NONE,
                original.persistent(),
                original.priority(),
                wall.nowMs(),
                0,
                0,
                Address.queue(adminQueue),
                fate.destination(),
                Headers.messageId(original.id()),
                null,
                journal == Requests.UNSET ? Requests.NONE : Requests.ofJournal(journal),
                properties);
        Body body = withBody ? fate.letter().envelope().body() : Body.EMPTY;
        return new Envelope(Head.encode(headers), body, fate.stamp(fate.outcome(), false), null, identity.guid());
    }
}
