package io.waybill.links;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.admin.PeerInfo;
import io.waybill.network.Proxy;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test as many queue managers as it asks for, and closes them. */
abstract class Fleet {
    static final String OUTGOING_TO_HQ = "OUTGOING$;hq";
    static final String SALES = "queue://hq/sales";

    @TempDir
    Path directory;

    final List<Office> offices = new ArrayList<>();
    private final List<AutoCloseable> others = new ArrayList<>();

    /** Starts a queue manager in memory. */
    final Office office(String name, String... settings) {
        return keep(new Office(name, null, settings));
    }

    final Office onDisk(String name, String... settings) {
        return keep(new Office(name, directory.resolve(name), settings));
    }

    final Office keep(Office office) {
        offices.add(office);
        return office;
    }

    /** Makes {@code from} dial {@code to} through a proxy. */
    final Proxy dialThroughProxy(Office from, Office to) throws Exception {
        Proxy proxy = new Proxy(to.port());
        others.add(proxy);
        to.peer(from.name);
        from.peer(to.name, "url=" + proxy.url());
        from.awaitLink(to.name, PeerInfo.State.UP);
        return proxy;
    }

    /** Links a shop to head office through a relay. */
    static void relay(Office shop, Office relay, Office hq) throws JMSException {
        shop.dial(relay).peer("hq", "via=" + relay.name);
        hq.peer(shop.name, "via=" + relay.name);
        relay.dial(hq);
    }

    @AfterEach
    final void noQueueManagerMetAFault() throws Exception {
        for (AutoCloseable other : others) {
            other.close();
        }
        Assertions.assertAll(offices.stream().map(office -> office::close));
    }

    static MessageClass classOf(Message message) {
        return MessageClass.of((Integer) property(message, Msmq.CLASS));
    }

    static Object property(Message message, String name) {
        try {
            return message.getObjectProperty(name);
        } catch (JMSException unreadable) {
            throw new AssertionError(unreadable);
        }
    }

    static String text(Message message) {
        try {
            return message.getBody(String.class);
        } catch (JMSException unreadable) {
            throw new AssertionError(unreadable);
        }
    }

    static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    /** Returns where dead letters lie, as {@code queue manager/queue}, once for each. */
    final List<String> deadLetters() throws JMSException {
        List<String> places = new ArrayList<>();
        for (Office office : offices) {
            for (String queue : List.of(Msmq.SYSTEM_DEADLETTER, Msmq.SYSTEM_DEADXACT, "failed")) {
                places.addAll(Collections.nCopies((int) office.depth(queue), office.name + "/" + queue));
            }
        }
        return places;
    }
}
