package io.waybill.jms;

import io.waybill.MessageClass;
import io.waybill.QueueInfo;
import io.waybill.admin.DeadLetterGroup;
import io.waybill.admin.MessagePage;
import io.waybill.admin.ProgressListener;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Sighting;
import io.waybill.admin.Timeline;
import io.waybill.error.ErrorCode;
import io.waybill.jms.message.Messages;
import io.waybill.jms.message.Origin;
import io.waybill.message.Envelope;
import io.waybill.message.Headers;
import io.waybill.protocol.Operation;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Answers an operator's questions that may take many reads of deep queues, and reports progress between the reads. */
record Surveys(Operator operator, Messages messages) {
    private static final int MOST_FOUND = 1_000;
    private static final long PAGE_PATIENCE_NS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int PAGE_BYTES = 4 << 20;

    MessagePage browse(String queue, String selector, long position, int limit) throws JMSException {
        List<MessagePage.Item> items = new ArrayList<>();
        long startNs = System.nanoTime();
        long next = position;
        long examined = 0;
        long bytes = 0;
        do {
            Operation.Shown shown = operator.ask(new Operation.Show(queue, selector, next, limit - items.size()));
            for (int i = 0; i < shown.envelopes().size(); i++) {
                Envelope envelope = shown.envelopes().get(i);
                items.add(itemOf(shown.sighted().sightings().get(i), envelope));
                bytes += (long) envelope.head().bytes().length + envelope.body().residentBytes();
            }
            next = shown.sighted().next();
            examined += shown.sighted().examined();
        } while (next >= 0
                && items.size() < limit
                && bytes < PAGE_BYTES
                && System.nanoTime() - startNs < PAGE_PATIENCE_NS);
        return new MessagePage(List.copyOf(items), next, examined);
    }

    private MessagePage.Item itemOf(Sighting sighting, Envelope envelope) {
        byte[] body = envelope.body().bytes();
        int count = sighting.deliveries() + 1;
        return new MessagePage.Item(
                sighting,
                body == null
                        ? messages.withoutBody(envelope, count)
                        : messages.received(envelope, body, count, Origin.BROWSED),
                body == null);
    }

    /** News of a message that was found by its correlation id carries its message id, which takes a second pass. */
    Timeline track(String id, ProgressListener listener) throws JMSException {
        List<QueueInfo> queues = new ArrayList<>(((Reply.Queues) operator.call(new Request.ListQueues(null))).queues());
        queues.sort(Comparator.comparingLong(QueueInfo::messages));
        Headway headway = new Headway(
                listener, queues.stream().mapToLong(QueueInfo::messages).sum());

        List<String> ids = List.of(id, id.strip(), Headers.messageIdIn(id));
        List<Sighting> found = find(queues, ids, headway);
        List<String> more = found.stream()
                .filter(sighting -> !isAmong(ids, sighting.messageId())
                        && !String.valueOf(sighting.correlationId()).startsWith("ID:"))
                .map(Sighting::messageId)
                .distinct()
                .toList();
        if (!more.isEmpty() && found.size() <= MOST_FOUND) {
            headway.again();
            find(queues, more, headway).stream()
                    .filter(sighting -> !isAmong(ids, sighting.messageId()) && !isAmong(ids, sighting.correlationId()))
                    .forEach(found::add);
        }
        return new Timeline(
                found.stream()
                        .limit(MOST_FOUND)
                        .sorted(Comparator.comparing(Sighting::arrivedAt).thenComparing(Sighting::kind))
                        .toList(),
                found.size() <= MOST_FOUND);
    }

    private static boolean isAmong(List<String> ids, @Nullable String id) {
        return id != null && ids.contains(id);
    }

    private List<Sighting> find(List<QueueInfo> queues, List<String> ids, Headway headway) throws JMSException {
        List<Sighting> found = new ArrayList<>(operator.ask(new Operation.TrackPrepared(ids)));
        for (QueueInfo queue : queues) {
            for (long position = 0; position >= 0 && queue.messages() > 0 && found.size() <= MOST_FOUND; ) {
                Operation.Sighted sighted = askUnlessDeleted(new Operation.Track(queue.name(), ids, position));
                if (sighted == null) {
                    break;
                }
                found.addAll(sighted.sightings());
                position = sighted.next();
                headway.advance(sighted.examined());
            }
        }
        return found;
    }

    private <R> @Nullable R askUnlessDeleted(Operation<R> operation) throws JMSException {
        try {
            return operator.ask(operation);
        } catch (JMSException failed) {
            if (ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND.name().equals(failed.getErrorCode())) {
                return null;
            }
            throw failed;
        }
    }

    List<DeadLetterGroup> deadLetters(List<QueueStatus> queues, ProgressListener listener) throws JMSException {
        Headway headway = new Headway(
                listener, queues.stream().mapToLong(QueueStatus::messages).sum());
        Map<Cause, DeadLetterGroup> groups = new LinkedHashMap<>();
        for (QueueStatus queue : queues) {
            for (long position = 0; position >= 0 && queue.messages() > 0; ) {
                Operation.Summed summed = askUnlessDeleted(new Operation.SumUp(queue.name(), position));
                if (summed == null) {
                    break;
                }
                summed.groups().forEach(group -> add(group, groups));
                position = summed.next();
                headway.advance(summed.examined());
            }
        }
        return groups.values().stream()
                .sorted(Comparator.comparingLong(DeadLetterGroup::messages).reversed())
                .toList();
    }

    /** What the dead letters of a group have in common. */
    private record Cause(
            String queue,
            @Nullable String destination,
            MessageClass messageClass,
            @Nullable String reason,
            boolean inDoubt) {}

    /** Each dead letter may have a reason of its own, so the groups are bounded. */
    private static void add(DeadLetterGroup more, Map<Cause, DeadLetterGroup> groups) {
        Cause cause = new Cause(more.queue(), more.destination(), more.messageClass(), more.reason(), more.inDoubt());
        if (groups.size() >= MOST_FOUND && !groups.containsKey(cause)) {
            cause = new Cause(more.queue(), null, more.messageClass(), null, more.inDoubt());
        }
        DeadLetterGroup before = groups.get(cause);
        groups.put(
                cause,
                new DeadLetterGroup(
                        cause.queue,
                        cause.destination,
                        cause.messageClass,
                        cause.reason,
                        cause.inDoubt,
                        more.messages() + (before == null ? 0 : before.messages()),
                        more.bytes() + (before == null ? 0 : before.bytes()),
                        before == null || more.oldest().isBefore(before.oldest()) ? more.oldest() : before.oldest(),
                        before == null || more.newest().isAfter(before.newest()) ? more.newest() : before.newest()));
    }
}
