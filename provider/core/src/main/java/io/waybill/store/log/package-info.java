/**
 * The commit log: numbered entries of opaque bytes, made durable in groups. It may use {@code store.disk}. One thread
 * appends, another releases, and a short-lived third prepares the next file.
 */
@NullMarked
package io.waybill.store.log;

import org.jspecify.annotations.NullMarked;
