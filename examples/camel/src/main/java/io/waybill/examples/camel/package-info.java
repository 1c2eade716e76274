/** Camel routes over Waybill, with no Spring Boot. They run on Camel's threads. */
@NullMarked
package io.waybill.examples.camel;

import org.jspecify.annotations.NullMarked;
