/**
 * The simplified API, as thin views of a classic connection, session, producer and consumer. It knows them only by
 * their JMS interfaces, {@code ContextSession} and {@code ContextConsumer}, so it also serves pools and adapters.
 */
@NullMarked
package io.waybill.jms.context;

import org.jspecify.annotations.NullMarked;
