package io.waybill.ra;

import io.waybill.error.Text;
import io.waybill.settings.WaybillUrl;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.UnavailableException;
import java.util.Objects;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** A message-driven bean's activation properties. All are text, so that the adapter and not the container judges them. */
public final class WaybillActivationSpec extends ConnectionProperties implements ActivationSpec {
    private static final long serialVersionUID = 1L;

    private transient @Nullable WaybillResourceAdapter adapter;
    private transient volatile @Nullable WaybillUrl lookedUp;
    private @Nullable String destinationLookup;
    private @Nullable String connectionFactoryLookup;
    private @Nullable String destination;
    private @Nullable String destinationType;
    private @Nullable String useJNDI;
    private @Nullable String messageSelector;
    private @Nullable String acknowledgeMode;
    private @Nullable String subscriptionDurability;
    private @Nullable String subscriptionName;
    private @Nullable String shareSubscriptions;
    private @Nullable String maxSession;
    private @Nullable String transactionTimeout;

    public @Nullable String getDestinationLookup() {
        return destinationLookup;
    }

    public void setDestinationLookup(@Nullable String destinationLookup) {
        this.destinationLookup = destinationLookup;
    }

    public @Nullable String getConnectionFactoryLookup() {
        return connectionFactoryLookup;
    }

    public void setConnectionFactoryLookup(@Nullable String connectionFactoryLookup) {
        this.connectionFactoryLookup = connectionFactoryLookup;
    }

    public @Nullable String getDestination() {
        return destination;
    }

    public void setDestination(@Nullable String destination) {
        this.destination = destination;
    }

    public @Nullable String getDestinationType() {
        return destinationType;
    }

    public void setDestinationType(@Nullable String destinationType) {
        this.destinationType = destinationType;
    }

    public @Nullable String getUseJNDI() {
        return useJNDI;
    }

    public void setUseJNDI(@Nullable String useJNDI) {
        this.useJNDI = useJNDI;
    }

    public @Nullable String getMessageSelector() {
        return messageSelector;
    }

    public void setMessageSelector(@Nullable String messageSelector) {
        this.messageSelector = messageSelector;
    }

    public @Nullable String getAcknowledgeMode() {
        return acknowledgeMode;
    }

    public void setAcknowledgeMode(@Nullable String acknowledgeMode) {
        this.acknowledgeMode = acknowledgeMode;
    }

    public @Nullable String getSubscriptionDurability() {
        return subscriptionDurability;
    }

    public void setSubscriptionDurability(@Nullable String subscriptionDurability) {
        this.subscriptionDurability = subscriptionDurability;
    }

    public @Nullable String getSubscriptionName() {
        return subscriptionName;
    }

    public void setSubscriptionName(@Nullable String subscriptionName) {
        this.subscriptionName = subscriptionName;
    }

    public @Nullable String getShareSubscriptions() {
        return shareSubscriptions;
    }

    public void setShareSubscriptions(@Nullable String shareSubscriptions) {
        this.shareSubscriptions = shareSubscriptions;
    }

    public @Nullable String getMaxSession() {
        return maxSession;
    }

    public void setMaxSession(@Nullable String maxSession) {
        this.maxSession = maxSession;
    }

    public @Nullable String getTransactionTimeout() {
        return transactionTimeout;
    }

    public void setTransactionTimeout(@Nullable String transactionTimeout) {
        this.transactionTimeout = transactionTimeout;
    }

    @Override
    public @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter adapter) {
        this.adapter = (WaybillResourceAdapter) adapter;
    }

    @Override
    public void validate() throws InvalidPropertyException {
        Intake.of(this);
    }

    /** Returns the URL. A factory that has once been found is remembered, since recovery has no application's JNDI. */
    WaybillUrl url() throws ResourceException {
        String lookup = given(connectionFactoryLookup);
        if (lookup != null && lookedUp == null) {
            lookedUp = lookUp(lookup, ContainerConnectionFactory.class).url();
        }
        WaybillUrl factorys = lookedUp;
        try {
            return resolve(() -> factorys != null
                    ? factorys
                    : Objects.requireNonNull(adapter).url());
        } catch (IllegalArgumentException bad) {
            throw new InvalidPropertyException(bad.getMessage(), bad);
        }
    }

    /** Throws {@link UnavailableException} for a name that is not bound, or not yet. */
    @SuppressWarnings("BanJNDI") // The name is the deployer's, never a message's.
    static <T> T lookUp(String name, Class<T> type) throws ResourceException {
        Object found;
        try {
            found = InitialContext.doLookup(name);
        } catch (NamingException missing) {
            throw new UnavailableException(Text.quote(name) + " is not in JNDI (" + missing + ").", missing);
        }
        if (!type.isInstance(found)) {
            throw new InvalidPropertyException(
                    Text.quote(name) + " is bound to something other than a " + type.getName() + ".");
        }
        return type.cast(found);
    }
}
