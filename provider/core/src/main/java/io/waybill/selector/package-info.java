/** The JMS selector language. It uses messages and errors; a parsed selector is immutable and safe for any thread. */
@NullMarked
package io.waybill.selector;

import org.jspecify.annotations.NullMarked;
