/** How the layers below JMS say no. It uses nothing else, and its types are immutable. */
@NullMarked
package io.waybill.error;

import org.jspecify.annotations.NullMarked;
