package io.waybill.store.disk;

import java.io.IOException;
import java.util.List;

/** One flat directory. A change to its entries survives a power cut only after {@link #syncDirectory}. */
public interface Disk {
    /** Creates the directory if it is missing. */
    void createDirectory() throws IOException;

    /** Takes the directory for this store alone, or refuses with the name of the holder. */
    void lock() throws IOException;

    /** Notes who holds the lock, for the error that others get. */
    void announceHolder() throws IOException;

    /** Releases the lock, if it is held. */
    void unlock() throws IOException;

    List<String> list() throws IOException;

    /** Opens a file for reading and writing, and creates it if it is missing. */
    DiskFile open(String name) throws IOException;

    /** Opens a file that will be written from front to back, and synced often. A write may erase what follows it. */
    default DiskFile openLog(String name) throws IOException {
        return open(name);
    }

    /** Renames a file atomically, replacing any that has the new name. */
    void rename(String from, String to) throws IOException;

    /** Deletes a file if it exists. */
    void delete(String name) throws IOException;

    void syncDirectory() throws IOException;

    long usableBytes();

    /** Returns how much room the directory keeps from other programs. It gives that up when a write finds no other. */
    default long heldBytes() {
        return 0;
    }

    /** Changes {@link #heldBytes}, as far as it can. */
    default void hold(long bytes) {}

    /** Returns the size of all the files. */
    long usedBytes();

    /** Returns the path of a file, or of the directory for an empty name, fit to be shown in an error. */
    String describe(String name);
}
