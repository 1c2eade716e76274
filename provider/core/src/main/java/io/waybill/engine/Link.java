package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.LinkFrame;
import io.waybill.protocol.Switchboard;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way to one peer: it dials if it has a URL, and decides which line, if any, carries the messages. */
final class Link {
    private static final long FIRST_PAUSE_MS = 50;
    private static final long LONGEST_PAUSE_MS = 5_000;

    final Peer peer;
    final LinkState state;
    final MessageQueue outgoing;

    @Nullable
    String lastError;

    long changedAtMs;

    private final Links links;
    private final Timers.Timer redial;
    private @Nullable Conversation live;
    private @Nullable Conversation dialling;
    private @Nullable UUID incarnation;
    private long expressLostUpTo;
    private @Nullable String heldUp;
    private int failures;
    private boolean ended;

    Link(Links links, Peer peer, LinkState state) {
        this.links = links;
        this.peer = peer;
        this.state = state;
        this.outgoing = links.parts.catalogue().outgoing(peer.name);
        this.redial = links.parts.uptime().timer(this::dial);
    }

    boolean isUp() {
        return live != null;
    }

    /** Returns why messages cannot leave now, or null if they can. */
    @Nullable
    String trouble() {
        if (live != null) {
            return heldUp;
        }
        return "The link to " + Text.quote(peer.name) + " is down. "
                + (lastError != null
                        ? lastError
                        : peer.url.isEmpty() ? "It has not dialled in." : "It is being dialled.");
    }

    /** Notes that the peer takes nothing for now. */
    void heldUp(String reason) {
        heldUp = Text.quote(peer.name) + " takes no messages for now. " + Text.printable(reason);
        lastError = heldUp;
    }

    boolean hasEnded() {
        return ended;
    }

    /** The pause is random, so that two peers that dial each other do not keep crossing. */
    void dialSoon() {
        if (!peer.url.isEmpty() && !ended) {
            long longestMs = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS << Math.min(failures, 16));
            redial.armIn(
                    failures == 0
                            ? 0
                            : longestMs / 2
                                    + Math.floorMod(links.random.get().getLeastSignificantBits(), longestMs / 2));
        }
    }

    private void dial() {
        Switchboard.Carrier carrier = links.carrier;
        if (carrier != null && live == null && dialling == null && !ended) {
            dialling = new Conversation(links, true, () -> this);
            carrier.dial(
                    new Switchboard.Call(
                            links.parts.peers().self, peer.url, peer.get("password"), peer.get("tlsTrust")),
                    dialling);
        }
    }

    LinkFrame.Greeting greeting() {
        return new LinkFrame.Greeting(
                links.parts.peers().self,
                links.parts.identity().guid(),
                links.incarnation,
                state.standing(),
                links.windowBytes(),
                List.copyOf(state.objections));
    }

    /**
     * Makes a conversation the live one, or refuses it.
     *
     * @return the number up to which non-persistent messages may have gone down with the peer, and must not go again
     */
    long adopt(Conversation conversation, LinkFrame.Greeting theirs) {
        if (!theirs.name().equals(peer.name)) {
            throw new Refusal(
                    ErrorCode.PEER_IDENTITY,
                    "The queue manager that should be " + Text.quote(peer.name) + " is called "
                            + Text.quote(theirs.name()) + ".");
        }
        boolean sameRun = theirs.incarnation().equals(incarnation);
        if (live != null && !sameRun) {
            throw LinkState.copied("Two live queue managers claim "
                    + (theirs.guid().equals(state.peerGuid) ? "the GUID " + theirs.guid() + " and " : "") + "the name "
                    + Text.quote(peer.name) + ", unless the one that is linked has just died.");
        }
        state.meet(theirs, links.parts.peers().self, links.parts.identity().guid());
        if (live != null) {
            live.close(new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "A newer connection has taken over."));
        }
        expressLostUpTo = sameRun ? expressLostUpTo : state.sent;
        incarnation = theirs.incarnation();
        live = conversation;
        lastError = null;
        heldUp = null;
        changed(System.Logger.Level.INFO, "is up.");
        return expressLostUpTo;
    }

    /** Says that the line has done some work, so that its loss deserves an attempt at once. */
    void progressed() {
        failures = 0;
        lastError = heldUp == null ? lastError : null;
        heldUp = null;
    }

    @SuppressWarnings("ReferenceEquality")
    void closed(Conversation conversation, Refusal why) {
        boolean news = !why.getMessage().equals(lastError);
        boolean matters = live == null || live == conversation || why.code() == ErrorCode.PEER_IDENTITY;
        lastError = matters ? why.getMessage() : lastError;
        if (live == conversation) {
            live = null;
            failures = links.parts.wall().nowMs() - changedAtMs > LONGEST_PAUSE_MS ? 0 : failures;
            changed(System.Logger.Level.INFO, "is down. " + why.getMessage());
        } else if (matters && news) {
            log(
                    why.code() == ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE
                            ? System.Logger.Level.INFO
                            : System.Logger.Level.WARNING,
                    "was not made. " + why.getMessage());
        }
        dialling = dialling == conversation ? null : dialling;
        failures++;
        dialSoon();
    }

    void hangUp(Refusal why) {
        Stream.of(live, dialling).filter(Objects::nonNull).forEach(conversation -> conversation.close(why));
    }

    /** Ends the link for good. What was on its way waits in the outgoing queue. */
    void end(Refusal why) {
        ended = true;
        redial.cancel();
        hangUp(why);
    }

    /** Closes its lines and changes nothing else, since the engine has stopped. */
    void abandon(Refusal why) {
        Stream.of(live, dialling).filter(Objects::nonNull).forEach(conversation -> conversation.abandon(why));
    }

    private void changed(System.Logger.Level level, String what) {
        changedAtMs = links.parts.wall().nowMs();
        log(level, what);
    }

    private void log(System.Logger.Level level, String what) {
        System.getLogger(Link.class.getName()).log(level, "The link to " + Text.quote(peer.name) + " " + what);
    }
}
