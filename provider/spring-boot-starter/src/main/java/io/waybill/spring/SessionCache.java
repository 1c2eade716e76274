package io.waybill.spring;

import jakarta.jms.ConnectionFactory;
import org.springframework.core.InfrastructureProxy;
import org.springframework.jms.connection.CachingConnectionFactory;

/**
 * A cache that shares its target's transactions. Boot gives listeners the target and templates the cache, and Spring
 * finds a thread's session by its factory. With a plain cache, what a listener sends would outlive its rollback.
 */
final class SessionCache extends CachingConnectionFactory implements InfrastructureProxy {
    private final ConnectionFactory target;

    SessionCache(ConnectionFactory target) {
        super(target);
        this.target = target;
    }

    @Override
    public Object getWrappedObject() {
        return target;
    }
}
