package io.waybill.engine;

import io.waybill.Msmq;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Address;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The name of one queue, in any of its forms.
 *
 * @param machine the queue manager that is named, or null for the local one
 * @param ignoresCase whether the name was written in one of MSMQ's forms
 */
record PathName(@Nullable String machine, String queue, Kind kind, boolean ignoresCase) {
    static final int LONGEST_NAME = 255;
    static final String JOURNAL_SUFFIX = ";JOURNAL";
    static final String TEMPORARY_PREFIX = Address.TEMPORARY_PREFIX;
    static final String SUBSCRIPTION_PREFIX = "SUBSCRIPTION$;";
    static final String SHARED_PREFIX = "SUBSCRIBERS$;";
    static final String OUTGOING_PREFIX = "OUTGOING$;";
    static final String AWAITING_PREFIX = "AWAITING$;";
    static final List<String> SYSTEM_QUEUES =
            List.of(Msmq.SYSTEM_DEADLETTER, Msmq.SYSTEM_DEADXACT, Msmq.SYSTEM_JOURNAL);
    private static final String LIST_PREFIX = "DL=";

    /** The journal of a queue with one of these names would have the name of something else. */
    private static final List<String> OWN_PREFIXES =
            List.of("SYSTEM$;", TEMPORARY_PREFIX, SUBSCRIPTION_PREFIX, SHARED_PREFIX, OUTGOING_PREFIX, AWAITING_PREFIX);

    /** What a name refers to. */
    enum Kind {
        PLAIN,
        /** The journal of {@link #queue}. */
        JOURNAL,
        /** A name that the provider made, which stands as it is. */
        PROVIDED
    }

    /** Returns the queue manager in the name of an outgoing or awaiting queue. */
    static String peerOf(String queue) {
        return queue.substring(queue.indexOf(';') + 1);
    }

    boolean isOutgoing() {
        return queue.startsWith(OUTGOING_PREFIX);
    }

    /** Returns whether a destination's name stands for several queues. */
    static boolean isList(String name) {
        return name.indexOf(',') >= 0 || distributionList(name) != null;
    }

    /** Returns whether a destination's name could lead to a queue of this name, at whichever queue manager. */
    static boolean mayStandFor(String name, String queue) {
        if (name.equals(queue) || isList(name)) {
            return true;
        }
        try {
            PathName path = parse(name);
            return path.ignoresCase ? path.queue.equalsIgnoreCase(queue) : path.queue.equals(queue);
        } catch (Refusal illegal) {
            return false;
        }
    }

    /** Returns the list that {@code DL=name} names, or null for any other form. */
    static @Nullable String distributionList(String name) {
        return after(LIST_PREFIX, name);
    }

    static PathName parse(String text) {
        if (text.startsWith(TEMPORARY_PREFIX) || text.startsWith(SUBSCRIPTION_PREFIX)) {
            return new PathName(null, text, Kind.PROVIDED, false);
        }
        if (after(OUTGOING_PREFIX, text) != null || after(AWAITING_PREFIX, text) != null) {
            int peer = text.indexOf(';') + 1;
            return new PathName(
                    null,
                    text.substring(0, peer).toUpperCase(Locale.ROOT) + Peer.fold(text.substring(peer)),
                    Kind.PROVIDED,
                    false);
        }
        if (isList(text)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                    Text.quote(text) + " names several queues, which only a send can use. Name one queue.");
        }
        String url = after("queue://", text);
        if (url != null) {
            int slash = url.indexOf('/');
            if (slash < 0) {
                throw illegal(text, "Write the plain name, or queue://MANAGER/NAME.");
            }
            return of(text, slash == 0 ? "." : url.substring(0, slash), url.substring(slash + 1), false);
        }
        String path = withoutFormatPrefix(text);
        int backslash = path.indexOf('\\');
        if (backslash < 0 && path.length() == text.length()) {
            return of(text, ".", text, false);
        }
        if (backslash <= 0) {
            throw illegal(text, "Write MANAGER\\NAME or MANAGER\\private$\\NAME, with a dot for the local one.");
        }
        String queue = path.substring(backslash + 1);
        return of(
                text,
                path.substring(0, backslash),
                Objects.requireNonNullElse(after("private$\\", queue), queue),
                true);
    }

    /** Returns a name that means at any queue manager what {@code text} means at {@code self}, where there is one. */
    static String qualified(String self, String text) {
        if (text.indexOf(',') >= 0) {
            return Arrays.stream(text.split(",", -1))
                    .map(member -> qualified(self, member.strip()))
                    .collect(Collectors.joining(","));
        }
        try {
            PathName path = parse(text);
            return path.machine() != null || path.kind() == Kind.JOURNAL
                    ? text
                    : Remote.of(self, path).formatName();
        } catch (Refusal notOneQueue) {
            return text;
        }
    }

    private static String withoutFormatPrefix(String text) {
        String formatName = after("FormatName:", text);
        String direct = after("DIRECT=", formatName == null ? text : formatName);
        if (direct == null && formatName == null) {
            return text;
        }
        String path = direct == null ? null : after(after("OS:", direct) == null ? "TCP:" : "OS:", direct);
        if (path == null) {
            throw illegal(text, "The format names that Waybill takes begin with DIRECT=OS: or DIRECT=TCP:.");
        }
        return path;
    }

    private static PathName of(String text, String machine, String queue, boolean ignoresCase) {
        String named = machine.equals(".") ? null : machine;
        if (queue.startsWith(TEMPORARY_PREFIX) && queue.length() <= LONGEST_NAME) {
            return new PathName(named, queue, Kind.PROVIDED, false);
        }
        for (String system : SYSTEM_QUEUES) {
            if (system.equalsIgnoreCase(queue)) {
                return new PathName(named, system, Kind.PROVIDED, false);
            }
        }
        int base = queue.length() - JOURNAL_SUFFIX.length();
        boolean journal = queue.regionMatches(true, base, JOURNAL_SUFFIX, 0, JOURNAL_SUFFIX.length());
        String name = journal ? queue.substring(0, base) : queue;
        checkPlain(text, name);
        for (String prefix : OWN_PREFIXES) {
            if (prefix.equalsIgnoreCase(name + ";")) {
                throw illegal(text, "It is reserved: the queue manager's own names begin with it.");
            }
        }
        return new PathName(named, name, journal ? Kind.JOURNAL : Kind.PLAIN, ignoresCase);
    }

    /** Refuses what no queue or topic may be called. */
    static void checkPlain(String text, String name) {
        if (name.isBlank()) {
            throw illegal(text, "It is empty.");
        }
        if (name.length() > LONGEST_NAME) {
            throw illegal(text, "It is longer than " + LONGEST_NAME + " characters.");
        }
        for (int i = 0; i < name.length(); ) {
            int c = name.codePointAt(i);
            i += Character.charCount(c);
            if (c == '?') {
                throw illegal(
                        text,
                        "Options do not follow a name in Waybill: put settings such as prefetch in the connection URL.");
            }
            if (c == '\\'
                    || c == ';'
                    || c == ','
                    || Character.isISOControl(c)
                    || Character.getType(c) == Character.SURROGATE) {
                throw illegal(text, "Backslash, semicolon, comma, question mark and control characters are reserved.");
            }
        }
        if (after("topic://", name) != null || after("queue://", name) != null) {
            throw illegal(text, "Give the plain name to createTopic or createQueue.");
        }
    }

    private static @Nullable String after(String prefix, String text) {
        return text.regionMatches(true, 0, prefix, 0, prefix.length()) ? text.substring(prefix.length()) : null;
    }

    static Refusal illegal(String text, String why) {
        return new Refusal(
                ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME, Text.quote(text) + " is not a legal name. " + why);
    }
}
