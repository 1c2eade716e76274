package io.waybill.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waybill.error.Refusal;
import io.waybill.security.Right;
import io.waybill.security.Rights;
import io.waybill.security.Users;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Knows who is logged in: by password where there are users, and otherwise by the ticket in a one-time link. */
final class Logins {
    static final Duration LIFETIME = Duration.ofHours(12);
    static final int SESSIONS_OF_A_USER = 32;
    private static final long HASH_WAIT_SECONDS = 10;

    /** {@code user} is null where there are no users. */
    record Session(String token, @Nullable String user, Instant endsAt) {}

    private final SecureRandom random = new SecureRandom();
    private final Users users;
    private final InstantSource clock;
    private final Runnable onNewTicket;
    private final Map<String, Session> sessions = new LinkedHashMap<>();

    /** One password is hashed at a time, so that guessing is slow and cannot starve the queue manager. */
    private final Semaphore hashing = new Semaphore(1, true);

    private @Nullable String ticket;

    Logins(Users users, InstantSource clock, Runnable onNewTicket) {
        this.users = users;
        this.clock = clock;
        this.onNewTicket = onNewTicket;
        this.ticket = users.isEmpty() ? secret() : null;
    }

    boolean hasUsers() {
        return !users.isEmpty();
    }

    /** Returns the one ticket that is valid, or null where there are users. */
    synchronized @Nullable String ticket() {
        return ticket;
    }

    Session redeem(String offered) {
        Session session;
        synchronized (this) {
            if (ticket == null || !MessageDigest.isEqual(ticket.getBytes(UTF_8), offered.getBytes(UTF_8))) {
                throw new Rejection(401, "That link has been used, or the server has restarted since it was printed.");
            }
            ticket = secret();
            session = begin(null);
        }
        onNewTicket.run();
        return session;
    }

    Session logIn(String user, String password) throws InterruptedException {
        if (!hasUsers()) {
            throw new Rejection(401, "This server has no users. Open the one-time link that it printed.");
        }
        return begin(authenticate(user, password));
    }

    /** Lets a scraper in: anyone where there are no users, and otherwise a user who may administer every name. */
    void admitScraper(@Nullable String authorization) throws InterruptedException {
        if (hasUsers()) {
            String[] given = decode(credentials("Basic ", authorization)).split(":", 2);
            String user = authenticate(given[0], given.length == 2 ? given[1] : "");
            if (!users.rights().allow(user, Right.ADMINISTER, Rights.EVERYTHING)) {
                throw new Rejection(403, "Metrics need the right 'administer' on '*'.");
            }
        }
    }

    synchronized Session find(@Nullable String authorization) {
        Session session = sessions.get(credentials("Bearer ", authorization));
        if (session == null || !clock.instant().isBefore(session.endsAt())) {
            throw new Rejection(401, "You are not logged in.");
        }
        return session;
    }

    synchronized void end(Session session) {
        sessions.remove(session.token());
    }

    private @Nullable String authenticate(String user, String password) throws InterruptedException {
        boolean slow = !user.isEmpty() && !users.isCached(user, password);
        if (slow && !hashing.tryAcquire(HASH_WAIT_SECONDS, TimeUnit.SECONDS)) {
            throw new Rejection(503, "Too many are waiting to log in. Try again.");
        }
        try {
            return users.authenticate(user, password);
        } catch (Refusal denied) {
            throw new Rejection(401, String.valueOf(denied.getMessage()));
        } finally {
            if (slow) {
                hashing.release();
            }
        }
    }

    /** The limit is for each user, so that none can push another out. */
    private synchronized Session begin(@Nullable String user) {
        List<Session> own = sessions.values().stream()
                .filter(session -> Objects.equals(session.user(), user))
                .toList();
        if (own.size() >= SESSIONS_OF_A_USER) {
            end(own.get(0));
        }
        Session session = new Session(secret(), user, clock.instant().plus(LIFETIME));
        sessions.put(session.token(), session);
        return session;
    }

    private String secret() {
        byte[] bytes = new byte[24];
        random.nextBytes(bytes);
        return Base64.getUrlEncoder().encodeToString(bytes);
    }

    private static String credentials(String scheme, @Nullable String authorization) {
        return authorization != null && authorization.regionMatches(true, 0, scheme, 0, scheme.length())
                ? authorization.substring(scheme.length()).strip()
                : "";
    }

    private static String decode(String base64) {
        try {
            return new String(Base64.getDecoder().decode(base64), UTF_8);
        } catch (IllegalArgumentException garbled) {
            return "";
        }
    }
}
