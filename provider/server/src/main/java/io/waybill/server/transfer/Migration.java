package io.waybill.server.transfer;

import io.waybill.error.Text;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Moves each message of another provider's queue once, without XA. A batch is committed in Waybill, with a bookmark of
 * its message ids, and only then at the source. A run that dies between the two leaves the batch in both places; the
 * next finds its ids in the bookmark, and takes those messages from the source without sending them again.
 */
public final class Migration {
    /** ActiveMQ hands a consumer at most a page of 200 before it wants a commit. */
    private static final int BATCH_MESSAGES = 100;

    private static final long BATCH_BYTES = 8 << 20;
    private static final Duration WITHIN_BATCH = Duration.ofMillis(200);

    private final Translator translator;
    private final Arrivals arrivals;
    private final Bookmarks bookmarks;
    private final boolean allowDuplicates;
    /**
     * Ids that earlier runs committed in Waybill and this one has not met. The source may have let them go, or may be
     * holding them for a connection that it has yet to find dead, so they stay in every bookmark.
     */
    private final List<String> inDoubt;

    private long moved;
    private long recognised;

    public Migration(Translator translator, Arrivals arrivals, Bookmarks bookmarks, boolean allowDuplicates) {
        this.translator = translator;
        this.arrivals = arrivals;
        this.bookmarks = bookmarks;
        this.allowDuplicates = allowDuplicates;
        this.inDoubt = bookmarks
                .found()
                .lines()
                .map(line -> URLDecoder.decode(line, StandardCharsets.UTF_8))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Runs until the source has given nothing for {@code idle}. */
    public void run(Source source, Duration idle) throws JMSException {
        for (Message first = source.receive(idle); first != null; first = source.receive(idle)) {
            bookmarks.commit(note(takeBatch(source, first)));
            moved = arrivals.sent();
            source.commit();
        }
        // A consumer whose connection is lost may say only that it has no message.
        source.commit();
        bookmarks.finish(note(List.of()));
    }

    private List<String> takeBatch(Source source, Message first) throws JMSException {
        int most = Math.min(BATCH_MESSAGES, arrivals.limits().maxTransactionMessages() - 1);
        List<String> ids = new ArrayList<>();
        long bytes = 0;
        Message message = first;
        for (int count = 1; message != null; count++) {
            String id = message.getJMSMessageID();
            if (inDoubt.remove(id)) {
                recognised++;
            } else {
                bytes += send(message);
            }
            if (id != null) {
                ids.add(id);
            }
            message = count < most && bytes < BATCH_BYTES ? source.receive(WITHIN_BATCH) : null;
        }
        return ids;
    }

    private long send(Message message) throws JMSException {
        String id = message.getJMSMessageID();
        if (id == null && !allowDuplicates) {
            throw new JMSException("A message has no JMSMessageID, so a later run could not tell whether it had been"
                    + " moved. Add --allow-duplicates to move such messages at least once.");
        }
        try {
            return arrivals.add(translator.draft(message));
        } catch (JMSException | IOException | RuntimeException | LinkageError failure) {
            throw new JMSException(
                    "Cannot move " + Text.quote(String.valueOf(id)) + ": " + Sentences.of(failure),
                    failure instanceof JMSException refused ? refused.getErrorCode() : null);
        }
    }

    private String note(List<String> batch) {
        return Stream.concat(inDoubt.stream(), batch.stream())
                .map(id -> URLEncoder.encode(id, StandardCharsets.UTF_8) + "\n")
                .collect(Collectors.joining());
    }

    /** Returns how many messages this run has committed in Waybill. */
    public long moved() {
        return moved;
    }

    /** Returns how many messages it found that an earlier run had moved. */
    public long recognised() {
        return recognised;
    }
}
