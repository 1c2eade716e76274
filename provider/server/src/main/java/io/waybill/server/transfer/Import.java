package io.waybill.server.transfer;

import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.message.Address;
import io.waybill.protocol.Limits;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Brings an export into a queue. It reads the file twice, and sends nothing until each line has passed. */
public final class Import {
    private final ExportFile file;
    private final Address queue;
    private final boolean asNew;
    private final AtomicLong checked = new AtomicLong();
    private long position;
    private long committed;

    public Import(ExportFile file, String queue, boolean asNew) {
        this.file = file;
        this.queue = Address.queue(queue);
        this.asNew = asNew;
    }

    /** Names the job by the file's content, so that a bookmark never applies to another file. */
    public String job() throws IOException {
        try (InputStream in = Files.newInputStream(file.path())) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return "import " + HexFormat.of().formatHex(digest.digest()) + " into " + queue.name();
        } catch (NoSuchAlgorithmException inEveryJdk) {
            throw new IllegalStateException(inEveryJdk);
        }
    }

    /** Returns how many messages {@link #check} has passed. */
    public long checked() {
        return checked.get();
    }

    /** Returns how many of the file's messages are known to be in the queue, by this run or an earlier one. */
    public long committed() {
        return committed;
    }

    public void check(Limits limits) throws IOException, JMSException {
        file.forEach(line -> {
            try {
                Limits.checkSize(Arrivals.sizeOf(draft(line).encode(0)), limits.maxMessageSize());
            } catch (Refusal tooLarge) {
                throw JmsErrors.translate(tooLarge);
            }
            checked.incrementAndGet();
        });
    }

    /** Imports everything in one transaction. */
    public void sendAll(Session session, Arrivals arrivals) throws IOException, JMSException {
        int most = arrivals.limits().maxTransactionMessages();
        if (checked() > most) {
            throw new IllegalArgumentException(
                    file.name() + " has " + checked() + " messages, and one transaction holds " + most
                            + ". Use --batch, or raise the setting 'maxTransactionMessages'.");
        }
        file.forEach(line -> arrivals.add(draft(line)));
        session.commit();
        committed = arrivals.sent();
    }

    /** Imports what no earlier run has, a batch to a transaction. */
    public void sendInBatches(Bookmarks bookmarks, Arrivals arrivals, int batch) throws IOException, JMSException {
        // The bookmark is one more message in the transaction.
        long size = Math.min(batch, arrivals.limits().maxTransactionMessages() - 1);
        committed = bookmarks.found().isEmpty() ? 0 : Long.parseLong(bookmarks.found());
        file.forEach(line -> {
            if (++position > committed) {
                arrivals.add(draft(line));
            }
            if (position > committed && position - committed >= size) {
                bookmarks.commit(Long.toString(position));
                committed = position;
            }
        });
        bookmarks.finish(Long.toString(position));
        committed = position;
    }

    private Draft draft(Map<?, ?> line) throws JMSException {
        long nowMs = System.currentTimeMillis();
        Draft draft = LineParser.parse(line, queue, nowMs);
        return asNew ? draft.asNew(queue, nowMs) : draft;
    }
}
