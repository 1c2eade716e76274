/**
 * The command line. Each verb is a thin layer over JMS, {@link io.waybill.Admin} or the queue manager, and runs on the
 * main thread. To add one, extend {@code Verb} and list it in {@code Main}.
 */
@NullMarked
package io.waybill.server.cli;

import org.jspecify.annotations.NullMarked;
