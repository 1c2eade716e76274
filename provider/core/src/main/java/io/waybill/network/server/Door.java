package io.waybill.network.server;

import io.netty.handler.ssl.SslHandler;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.socket.Loop;
import io.waybill.network.wire.Frame;
import io.waybill.protocol.Switchboard;
import io.waybill.security.Password;
import io.waybill.security.Users;
import java.security.Principal;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Decides who comes in, and how many. Safe for any thread. */
final class Door implements AutoCloseable {
    private static final int WAITING_LOGINS = 1_024;
    /** A TLS handshake in progress takes a fraction of this. */
    private static final int HEAP_PER_STRANGER = 256 << 10;

    private final Users users;
    private final int maxConnections;
    private final long maxStrangers =
            Math.max(256, Math.min(8_192, Runtime.getRuntime().maxMemory() / HEAP_PER_STRANGER));
    private final ThreadPoolExecutor hashing =
            Loop.sideThread("waybill-login", new LinkedBlockingQueue<>(WAITING_LOGINS));
    private final Set<ClientSocket> strangers = new LinkedHashSet<>();
    private final Set<ClientSocket> guests = new HashSet<>();

    Door(Users users, int maxConnections) {
        this.users = users;
        this.maxConnections = maxConnections;
    }

    /** Notes a new socket. If too many have yet to log in, the oldest goes, so that silent ones keep nobody out. */
    synchronized void arrive(ClientSocket stranger) {
        strangers.add(stranger);
        if (strangers.size() > maxStrangers) {
            ClientSocket oldest = strangers.iterator().next();
            strangers.remove(oldest);
            oldest.dismiss(busy());
        }
    }

    /** Finds out who the client is: at once if that is quick, and otherwise on the thread that hashes passwords. */
    CompletableFuture<@Nullable String> identify(Frame.Open open, @Nullable SslHandler tls) {
        String user = open.user();
        if (tls != null && tls.engine().getNeedClientAuth() && (user == null || user.isEmpty())) {
            return CompletableFuture.completedFuture(users.authenticateCertificate(commonName(tls)));
        }
        if (users.isCached(user, open.password())) {
            return CompletableFuture.completedFuture(users.authenticate(user, open.password()));
        }
        return slowly(() -> users.authenticate(user, open.password()));
    }

    /** Makes sure that a queue manager is the peer that it claims to be, and returns the ear for its line. */
    CompletableFuture<Switchboard.Ear> identify(
            Frame.OpenLink open, @Nullable SslHandler tls, @Nullable Switchboard links) {
        if (links == null) {
            throw new Refusal(ErrorCode.MQ_ERROR_ACCESS_DENIED, "This server has no peers.");
        }
        Password expected = links.passwordOf(open.name());
        boolean certified = open.password().isEmpty()
                && tls != null
                && tls.engine().getNeedClientAuth()
                && commonName(tls).equalsIgnoreCase(open.name());
        if (expected != null && (certified || users.isPeerCached(expected, open.password()))) {
            return CompletableFuture.completedFuture(links.answer(open.name(), expected));
        }
        return slowly(() -> links.answer(open.name(), users.authenticatePeer(expected, open.password())));
    }

    private <T extends @Nullable Object> CompletableFuture<T> slowly(Supplier<T> check) {
        try {
            // Once cancelled, it hashes nothing.
            return CompletableFuture.supplyAsync(check, hashing);
        } catch (RejectedExecutionException full) {
            throw busy();
        }
    }

    /** Counts a client that has been identified, or refuses it. */
    synchronized void enter(ClientSocket guest) {
        if (guests.size() >= maxConnections) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    "The server has its " + maxConnections + " connections. Close some, or raise 'maxConnections'.");
        }
        strangers.remove(guest);
        guests.add(guest);
    }

    synchronized void leave(ClientSocket client) {
        strangers.remove(client);
        guests.remove(client);
    }

    /** Sends everybody away. */
    @Override
    public synchronized void close() {
        hashing.shutdownNow();
        Refusal stopping = new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "The server is stopping.");
        strangers.forEach(client -> client.dismiss(stopping));
        guests.forEach(client -> client.dismiss(stopping));
    }

    private static Refusal busy() {
        return new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "Too many clients are waiting to log in.");
    }

    private static String commonName(SslHandler tls) {
        Refusal nameless = new Refusal(
                ErrorCode.MQ_ERROR_ACCESS_DENIED, "The client's certificate has no common name to be its user.");
        try {
            Principal subject = tls.engine().getSession().getPeerPrincipal();
            String name = null;
            for (Rdn part : new LdapName(subject.getName()).getRdns()) {
                if (part.getType().equalsIgnoreCase("CN") && part.getValue() instanceof String value) {
                    name = value;
                }
            }
            if (name == null) {
                throw nameless;
            }
            return name;
        } catch (SSLPeerUnverifiedException | InvalidNameException failure) {
            throw nameless;
        }
    }
}
