package io.waybill.cluster.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.error.Refusal;
import io.waybill.settings.Settings;
import io.waybill.store.Effect;
import io.waybill.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a leader's store on a list in place of Raft's log, and has followers replay what a leader's death may leave of it. */
class ReplayTest {
    @TempDir
    Path root;

    private final List<NodeData.Entries.Entry> log = new CopyOnWriteArrayList<>();
    private long first;
    private int nodes;

    private final Journal journal = new Journal() {
        @Override
        public long append(Piece piece) {
            log.add(new NodeData.Entries.Entry(1, Piece.decode(ByteBuffer.wrap(piece.encode()))));
            return first + log.size() - 1;
        }

        @Override
        public void awaitCommit(long index) {}

        @Override
        public long term() {
            return 1;
        }
    };

    /** Has a new node replay the log and take over. Returns the records that it finds, and appends {@code batch}. */
    private Set<String> takeOver(List<Effect> batch) throws IOException {
        try (NodeDirectory directory = new NodeDirectory(root.resolve("node" + nodes++), "a")) {
            directory.found(Settings.DEFAULTS);
            try (NodeData data = new NodeData(directory, Settings.DEFAULTS)) {
                first = data.kept().index() + 1;
                long begun = journal.append(Piece.of(Piece.Kind.BEGIN));
                for (boolean more = true; more; ) {
                    more = data.applyNext(index -> index > begun ? null : again(log.get((int) (index - first))));
                }
                Store store = data.lead(journal, begun);
                Set<String> records = Set.copyOf(store.recovered().records().keySet());
                append(store, batch);
                return records;
            }
        }
    }

    private static NodeData.Entries.Entry again(NodeData.Entries.Entry entry) {
        return new NodeData.Entries.Entry(
                entry.term(), Piece.decode(ByteBuffer.wrap(entry.piece().encode())));
    }

    private static void append(Store store, List<Effect> batch) {
        CompletableFuture<Long> stored = new CompletableFuture<>();
        store.start(new Store.Listener() {
            @Override
            public void stored(long batches) {
                stored.complete(batches);
            }

            @Override
            public void failed(Refusal why) {
                stored.completeExceptionally(why);
            }
        });
        store.append(batch);
        stored.join();
        store.abandon();
    }

    private static Effect record(String key, int bytes) {
        return new Effect.SetRecord(key, new byte[bytes]);
    }

    @Test
    void aGroupThatItsLeaderDidNotFinishHasNoEffect() throws IOException {
        takeOver(List.of(record("one", 300_000), record("two", 2_500_000), record("three", 1)));
        List<NodeData.Entries.Entry> whole = List.copyOf(log);
        assertThat(whole).hasSize(6);

        for (int committed = 1; committed <= whole.size(); committed++) {
            log.clear();
            log.addAll(whole.subList(0, committed));
            Set<String> expected = committed == whole.size() ? Set.of("one", "two", "three") : Set.of();

            assertThat(takeOver(List.of(record("next", 1)))).isEqualTo(expected);
            assertThat(takeOver(List.of()))
                    .containsAll(expected)
                    .contains("next")
                    .hasSize(expected.size() + 1);
        }
    }

    @Test
    void aNodeWhoseDataIsAheadOfItsLogCannotBeDetached() throws IOException {
        takeOver(List.of(new Effect.RemoveRow(1, 1, true), record("one", 400_000)));
        Settings small = Settings.DEFAULTS.with("memoryLimit", "1MiB");
        try (NodeDirectory directory = new NodeDirectory(root.resolve("follower"), "a")) {
            directory.found(small);
            try (NodeData data = new NodeData(directory, small)) {
                for (NodeData.Entries.Entry entry : log) {
                    data.applyNext(index -> again(entry));
                }
            }
            try (NodeData data = new NodeData(directory, small)) {
                assertThatThrownBy(() -> data.detach(index -> null))
                        .hasMessageContaining("not the log that completes it");
            }
        }
    }

    @Test
    void aLogWithAnEntryMissingIsRefused() throws IOException {
        takeOver(List.of(record("one", 300_000), record("two", 1)));
        log.remove(1);

        assertThatThrownBy(() -> takeOver(List.of())).hasMessageContaining("has entry 3 where entry 2 belongs");
    }
}
