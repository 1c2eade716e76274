/**
 * Runs a queue manager in this JVM: it opens the store, gives the engine its owner and its timer thread, and shares it
 * between all who name the same location. Its types are safe for several threads.
 */
@NullMarked
package io.waybill.manager;

import org.jspecify.annotations.NullMarked;
