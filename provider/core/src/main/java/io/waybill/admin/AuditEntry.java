package io.waybill.admin;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that an operator changed.
 *
 * @param user null where there are no users
 * @param action such as {@code purge 'orders'}
 * @param messages how many messages it has removed or moved
 * @param failure why it did not finish, or null
 */
public record AuditEntry(
        Instant at,
        @Nullable String user,
        String action,
        long messages,
        @Nullable String failure) {}
