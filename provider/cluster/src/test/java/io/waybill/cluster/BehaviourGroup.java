package io.waybill.cluster;

import io.waybill.behaviour.Group;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.manager.QueueManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Three nodes for a test of a suite that was written for one queue manager. */
public final class BehaviourGroup implements Group {
    /** These tests cause each change of leader, and a loaded machine must cause none. */
    private static final String PATIENT = "electionTimeout=10s";

    private static final List<CompletableFuture<Void>> ENDINGS = new CopyOnWriteArrayList<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> ENDINGS.forEach(CompletableFuture::join)));
    }

    private final Path root = Files.createTempDirectory("waybill-group");
    private final LocalGroup group = new LocalGroup(root, "a", "b", "c");
    private String settings;

    public BehaviourGroup() throws IOException {}

    @Override
    public QueueManager start(String given, InstantSource clock) {
        if (!given.equals(settings)) {
            group.with(given.isEmpty() ? PATIENT : PATIENT + "&" + given).with(clock);
            if (settings == null) {
                group.start();
            } else {
                group.followers().forEach(this::restart);
                restart(group.leader());
            }
            settings = given;
        }
        return group.node(group.leader()).leading();
    }

    private void restart(String name) {
        group.stop(name);
        group.start(name);
        group.awaitWhole();
    }

    @Override
    public String url() {
        String leader = group.leader();
        return group.url(group.names().stream()
                .sorted(Comparator.comparing(name -> !name.equals(leader)))
                .toList());
    }

    @Override
    public void failOver() {
        group.awaitWhole();
        String leader = group.leader();
        group.node(leader).handOver();
        LocalGroup.patiently().until(() -> !group.leader().equals(leader));
        group.awaitWhole();
    }

    @Override
    public Path directory() {
        return group.directory(group.leader());
    }

    @Override
    public void end() {
        try {
            group.check();
        } finally {
            ENDINGS.add(group.stopAll().thenRun(() -> {
                try {
                    NodeDirectory.delete(root);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }));
        }
    }
}
