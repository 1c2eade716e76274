/** A shop on Spring Boot that knows what became of each order. Listeners run on Spring's threads, in JTA transactions. */
@NullMarked
package io.waybill.examples.shop;

import org.jspecify.annotations.NullMarked;
