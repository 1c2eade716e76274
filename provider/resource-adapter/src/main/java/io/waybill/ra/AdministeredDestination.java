package io.waybill.ra;

import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Topic;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A destination as a container makes one: a bean with a name. */
public abstract class AdministeredDestination implements Serializable {
    private static final long serialVersionUID = 1L;

    private @Nullable String name;

    AdministeredDestination() {}

    public @Nullable String getName() {
        return name;
    }

    /** Containers set both names, so an empty one leaves the other standing. */
    public void setName(@Nullable String name) {
        String given = ConnectionProperties.given(name);
        if (given != null) {
            this.name = given;
        }
    }

    public @Nullable String getDestination() {
        return name;
    }

    public void setDestination(@Nullable String destination) {
        setName(destination);
    }

    public @Nullable String getDestinationName() {
        return name;
    }

    public void setDestinationName(@Nullable String destinationName) {
        setName(destinationName);
    }

    final String requireName() throws JMSException {
        if (name == null) {
            throw new InvalidDestinationException("The destination has no property 'name'. WildFly does not pass on the"
                    + " destinationName of a @JMSDestinationDefinition, so add properties = \"name=...\" to it.");
        }
        return name;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof AdministeredDestination destination
                && (this instanceof Topic) == (other instanceof Topic)
                && Objects.equals(name, destination.name);
    }

    @Override
    public final int hashCode() {
        return Objects.hashCode(name);
    }

    @Override
    public final String toString() {
        return (this instanceof Topic ? "topic:" : "queue:") + name;
    }
}
