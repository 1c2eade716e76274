package io.waybill.jms.destination;

import io.waybill.error.ErrorCode;
import io.waybill.error.Text;
import io.waybill.message.Address;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import java.io.Serializable;
import javax.naming.Reference;
import javax.naming.Referenceable;
import javax.naming.StringRefAddr;
import org.jspecify.annotations.Nullable;

/** What the four kinds of destination share: identity by address, and the forms in which JNDI stores them. */
public abstract sealed class WaybillDestination implements Destination, Serializable, Referenceable
        permits WaybillQueue, WaybillTopic, WaybillTemporaryQueue, WaybillTemporaryTopic {
    /** The class that turns a reference back into an object. Named as text because it depends on this package. */
    public static final String OBJECT_FACTORY = "io.waybill.jndi.WaybillObjectFactory";
    /** The type of the reference's address that holds the destination's name. */
    public static final String NAME = "physicalName";

    private static final long serialVersionUID = 1L;

    private final transient Address address;

    WaybillDestination(Address address) {
        this.address = address;
    }

    final Address address() {
        return address;
    }

    final void deleteThrough(Destinations.@Nullable Owner owner) throws JMSException {
        if (owner == null) {
            throw new IllegalStateException(
                    "The temporary destination " + Text.quote(address.name())
                            + " can be deleted only through the object that createTemporaryQueue or"
                            + " createTemporaryTopic returned",
                    ErrorCode.ILLEGAL_STATE.name());
        }
        owner.deleteTemporary(address);
    }

    @Override
    public final Reference getReference() {
        return new Reference(getClass().getName(), new StringRefAddr(NAME, address.name()), OBJECT_FACTORY, null);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof WaybillDestination destination && address.equals(destination.address);
    }

    @Override
    public final int hashCode() {
        return address.hashCode();
    }

    /** Includes the kind, because Spring caches producers and consumers by this text. */
    @Override
    public final String toString() {
        String kind = address.isTopic() ? "topic:" : "queue:";
        return (address.isTemporary() ? "temporary-" : "") + kind + address.name();
    }

    final Object writeReplace() {
        return new Serialised(address.kind(), address.name());
    }

    private record Serialised(Address.Kind kind, String name) implements Serializable {
        private Object readResolve() {
            return Destinations.of(new Address(kind, name));
        }
    }
}
