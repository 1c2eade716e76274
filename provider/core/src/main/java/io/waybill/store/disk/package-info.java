/**
 * The one place where the store touches files, so that a test can stand a faulty disk in for the real one. The store's
 * own threads call into it; an application's thread may also write to the log and sync it.
 */
@NullMarked
package io.waybill.store.disk;

import org.jspecify.annotations.NullMarked;
