/**
 * Configures Waybill in Spring Boot 3.5 and 4. It names only those classes of Boot that the two share, except under a
 * condition. Spring's starting thread builds the beans; {@link io.waybill.spring.OutageWatch} has a thread at shutdown.
 */
@NullMarked
package io.waybill.spring;

import org.jspecify.annotations.NullMarked;
