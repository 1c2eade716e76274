/**
 * The server's configuration file. It uses settings, security and the declared queues; its types are immutable. Every
 * fault in a file is an {@link java.lang.IllegalArgumentException} that names the file and, where there is one, the line.
 */
@NullMarked
package io.waybill.server.configuration;

import org.jspecify.annotations.NullMarked;
