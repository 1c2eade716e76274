package io.waybill.network.socket;

import io.netty.channel.ChannelId;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A channel's number within this JVM. Netty's own id searches the machine's interfaces for a hardware address, and logs a
 * warning where there is none, as in a container with only loopback.
 */
public final class SerialChannelId implements ChannelId {
    private static final long serialVersionUID = 1L;
    private static final AtomicLong LAST = new AtomicLong();

    private final long number = LAST.incrementAndGet();

    @Override
    public String asShortText() {
        return Long.toHexString(number);
    }

    @Override
    public String asLongText() {
        return asShortText();
    }

    @Override
    public int compareTo(ChannelId other) {
        return asLongText().compareTo(other.asLongText());
    }
}
