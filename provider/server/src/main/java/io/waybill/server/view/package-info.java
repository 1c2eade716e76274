/**
 * Messages and the records of {@code io.waybill.admin} as text and JSON, for the command line and the console. It keeps
 * no state, and any thread may use it.
 */
@NullMarked
package io.waybill.server.view;

import org.jspecify.annotations.NullMarked;
