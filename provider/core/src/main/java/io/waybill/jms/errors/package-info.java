/** Turns refusals into the exceptions that JMS names. It holds no state. */
@NullMarked
package io.waybill.jms.errors;

import org.jspecify.annotations.NullMarked;
