/**
 * The HTTP port of a server: the web console, its calls to {@link io.waybill.Admin}, metrics and probes. Each request has
 * a thread of its own. The pages are plain files among the resources of this package.
 */
@NullMarked
package io.waybill.server.console;

import org.jspecify.annotations.NullMarked;
