/**
 * The one place where the store touches files, so that a test can stand a faulty disk in for the real one. An interrupt
 * closes a file for everybody, so only the store's own threads call into this package.
 */
@NullMarked
package io.waybill.store.disk;

import org.jspecify.annotations.NullMarked;
