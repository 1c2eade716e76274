/** What the JORAM suite and the Jakarta Messaging TCK need from a provider. Each JVM runs one test at a time. */
@NullMarked
package io.waybill.tck;

import org.jspecify.annotations.NullMarked;
