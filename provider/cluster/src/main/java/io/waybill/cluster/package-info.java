/**
 * One node of a replicated queue manager. Its own thread follows the log or runs a reign as leader, and another keeps
 * the membership. It may use the packages below it, and the core's manager, listener and store.
 */
@NullMarked
package io.waybill.cluster;

import org.jspecify.annotations.NullMarked;
