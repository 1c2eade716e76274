package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.LinkFrame;
import io.waybill.protocol.Switchboard;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** One line to a queue manager, on which a test says what it likes. Each starts afresh, with a new GUID. */
final class ScriptedPeer implements Switchboard.Line, AutoCloseable {
    private final Switchboard.Ear ear;
    private final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();

    ScriptedPeer(String name, Office office) throws InterruptedException {
        ear = office.switchboard().answer(name, office.switchboard().passwordOf(name));
        ear.opened(this);
        say(greeting(name));
        next(LinkFrame.Greeting.class);
    }

    static LinkFrame.Greeting greeting(String name) {
        return new LinkFrame.Greeting(
                name, UUID.randomUUID(), UUID.randomUUID(), LinkFrame.Standing.NONE, 4 << 20, List.of());
    }

    void say(LinkFrame frame) {
        ear.heard(frame);
    }

    /** Waits for the next frame, or for the {@link Refusal} that ends the line. */
    <T> T next(Class<T> type) throws InterruptedException {
        Object next = heard.poll(Office.PATIENCE_MS, TimeUnit.MILLISECONDS);
        assertThat(next).isInstanceOf(type);
        return type.cast(next);
    }

    @Override
    public void send(LinkFrame frame) {
        heard.add(frame);
    }

    @Override
    public void close(Refusal why) {
        heard.add(why);
    }

    @Override
    public void close() {
        ear.closed(new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "The script has ended."));
    }
}
