package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.QueueInfo;
import io.waybill.QueuePrivacy;
import io.waybill.QueueSettings;
import io.waybill.admin.QueueStatus;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.message.Envelope;
import io.waybill.store.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One queue of any role: its settings, its counts, and the part of it that is in memory. */
final class MessageQueue {
    /** What a queue is for. Stored by position. */
    enum Role {
        APPLICATION,
        /** A system queue or a journal: only the queue manager writes to it. */
        SYSTEM,
        SUBSCRIPTION,
        TEMPORARY,
        /** Holds what waits to go down one link. */
        OUTGOING,
        /** Holds copies of what has gone to one queue manager, until the final word on each. */
        AWAITING
    }

    private static final List<Role> ROLES = List.of(Role.values());

    final long id;
    final String name;
    final Role role;
    final boolean durable;
    final @Nullable Subscriber subscriber;
    final Window window = new Window();
    final Groups groups = new Groups();
    final List<Receiver> receivers = new ArrayList<>(1);
    final Attention attention = new Attention();
    final Meter traffic = new Meter();
    QueueSettings settings;

    long messages;
    long bytes;
    long reservedMessages;
    long reservedBytes;
    /** How many routed parcels name this queue, so that it must outlive its deletion. */
    int pins;
    /** Rows with a lower sequence number have been purged, wherever they still lie. */
    long purgedBelow;

    long discarded;
    /** How many purges or deletions have yet to sweep the store. */
    int sweeps;

    boolean deleted;

    /** The rows of an outgoing queue up to this sequence number may have reached the peer. */
    long transmitted;
    /** How many messages are backing off, or being tried again after it. */
    int troubled;

    /** Whether an operator has stopped it from handing out messages. */
    boolean paused;

    /** Whether a dead letter has been put in it since a live message last found it empty. */
    boolean holdsDeadLetters;

    MessageQueue(
            long id, String name, Role role, boolean durable, QueueSettings settings, @Nullable Subscriber subscriber) {
        this.id = id;
        this.name = name;
        this.role = role;
        this.durable = durable;
        this.settings = settings;
        this.subscriber = subscriber;
    }

    boolean hasRoomFor(long size) {
        return (settings.maxMessages() == 0 || messages + reservedMessages < settings.maxMessages())
                && (settings.maxBytes() == 0 || bytes + reservedBytes + size <= settings.maxBytes());
    }

    boolean isForLink() {
        return role == Role.OUTGOING || role == Role.AWAITING;
    }

    /** Returns why a message cannot enter now, or null if it can. */
    @Nullable
    MessageClass obstacle(Letter letter) {
        Envelope envelope = letter.envelope();
        if (role == Role.OUTGOING) {
            boolean isWord = envelope.transit() != null && envelope.transit().isFinalWord();
            return isWord || hasRoomFor(envelope.size()) ? null : MessageClass.NACK_Q_EXCEED_QUOTA;
        }
        if (settings.signatureRequired() && envelope.head().requests().authLevel() == 0) {
            return MessageClass.NACK_BAD_SIGNATURE;
        } else if (settings.privacy() != QueuePrivacy.OPTIONAL
                && !settings.privacy().accepts(envelope.head().requests().privLevel() != 0)) {
            return MessageClass.NACK_BAD_ENCRYPTION;
        } else if (!settings.kind().accepts(letter.transactional())) {
            return letter.transactional()
                    ? MessageClass.NACK_NOT_TRANSACTIONAL_Q
                    : MessageClass.NACK_NOT_TRANSACTIONAL_MSG;
        }
        return hasRoomFor(envelope.size()) ? null : MessageClass.NACK_Q_EXCEED_QUOTA;
    }

    /** Returns whether each message that is not transactional, signed or private can enter. */
    boolean takesAnyPlainMessage() {
        return settings.maxMessages() == 0
                && settings.maxBytes() == 0
                && settings.kind().accepts(false)
                && !settings.signatureRequired()
                && settings.privacy().accepts(false);
    }

    /** Reserves room for one message, or with a negative {@code sign} gives it back. */
    void reserve(int sign, long size) {
        reservedMessages += sign;
        reservedBytes += sign * size;
    }

    boolean isPurged(long key) {
        return deleted || Row.sequence(key) < purgedBelow;
    }

    /** Returns whether so many messages are failing that no new one is handed out. */
    boolean isHoldingBack() {
        return troubled >= settings.maxWaiting();
    }

    QueueStatus.Purpose purpose() {
        if (role == Role.SYSTEM) {
            return name.endsWith(PathName.JOURNAL_SUFFIX)
                    ? QueueStatus.Purpose.JOURNAL
                    : QueueStatus.Purpose.DEAD_LETTERS;
        } else if (role == Role.SUBSCRIPTION) {
            return QueueStatus.Purpose.SUBSCRIPTION;
        } else if (isForLink()) {
            return QueueStatus.Purpose.OUTGOING;
        }
        return holdsDeadLetters ? QueueStatus.Purpose.DEAD_LETTERS : QueueStatus.Purpose.APPLICATION;
    }

    /** Returns whether any of its rows is in the store alone, delayed ones included. */
    boolean hasColdRows() {
        return messages > window.size();
    }

    QueueInfo info() {
        return new QueueInfo(name, settings, messages, bytes, receivers.size());
    }

    byte[] toRecord() {
        Encoder out = new Encoder(64).putVarLong(id).putString(name).putEnum(role);
        out.putStrings(settings.toMap()).putBoolean(subscriber != null);
        if (subscriber != null) {
            subscriber.write(out);
        }
        return out.putVarLong(purgedBelow)
                .putBoolean(sweeps > 0)
                .putBoolean(deleted)
                .putBoolean(paused)
                .putBoolean(holdsDeadLetters)
                .toByteArray();
    }

    static MessageQueue fromRecord(byte[] record) {
        Decoder in = new Decoder(record);
        MessageQueue queue = new MessageQueue(
                in.getVarLong(),
                in.getString(),
                in.getEnum(ROLES),
                true,
                QueueSettings.of(in.getStrings()),
                in.getBoolean() ? Subscriber.read(in) : null);
        queue.purgedBelow = in.getVarLong();
        queue.sweeps = in.getBoolean() ? 1 : 0;
        queue.deleted = in.getBoolean();
        queue.paused = in.remaining() > 0 && in.getBoolean();
        queue.holdsDeadLetters = in.remaining() > 0 && in.getBoolean();
        return queue;
    }
}
