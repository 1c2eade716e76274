/**
 * The store: a commit log in front of H2's MVStore. Two threads do the work. The {@code Committer} logs what was
 * appended and reports it; the {@code Keeper} owns H2 and all other state here, applies what was logged, answers reads
 * and takes checkpoints. It may use {@code store.log} and {@code store.disk}; docs/storage.md has the formats.
 */
@NullMarked
package io.waybill.store.h2;

import org.jspecify.annotations.NullMarked;
