package io.waybill.behaviour;

import io.waybill.manager.QueueManager;
import java.nio.file.Path;
import java.time.InstantSource;

/** A replicated group for one test. If the system property {@value #PROPERTY} names such a class, tests run on it alone. */
public interface Group {
    String PROPERTY = "behaviour.group";

    /** Starts the group unless it runs with these settings, and returns the queue manager of its leader. */
    QueueManager start(String settings, InstantSource clock);

    /** Returns a client's URL, without settings. */
    String url();

    /** Stands for a restart: another node takes over from the leader, with what it has had from the log. */
    void failOver();

    /** Returns the leader's data directory. */
    Path directory();

    /** Stops the group, and throws if any node had failed. */
    void end();

    /** Returns a new group of the class that the system property names. */
    static Group named() {
        try {
            return Class.forName(System.getProperty(PROPERTY))
                    .asSubclass(Group.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError(PROPERTY, failure);
        }
    }
}
