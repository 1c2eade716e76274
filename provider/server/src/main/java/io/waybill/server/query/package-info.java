/**
 * SQL over a copy of a queue's headers and properties, in a scratch H2 database of the command's own. The queue manager
 * only serves a browse. The work runs on a thread of its own, so that the caller can give up on it.
 */
@NullMarked
package io.waybill.server.query;

import org.jspecify.annotations.NullMarked;
