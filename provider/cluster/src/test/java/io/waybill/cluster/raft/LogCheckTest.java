package io.waybill.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.cluster.data.CommitNote;
import io.waybill.cluster.data.NodeDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.server.raftlog.segmented.SegmentedRaftLogOutputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ratis writes the files, with entries of a few sectors each. */
class LogCheckTest {
    private static final int SECTOR = 512;
    private static final int ENTRY_BYTES = 4 * SECTOR;
    private static final int ENTRIES_IN_A_SYNC = 128;

    private final ClientId leader = ClientId.randomId();
    private ByteString content = ByteString.copyFromUtf8("x".repeat(ENTRY_BYTES));
    private NodeDirectory directory;

    @BeforeEach
    void makeDirectory(@TempDir Path path) throws IOException {
        directory = new NodeDirectory(path, "a");
        Files.createDirectories(StoredLog.folder(directory));
    }

    @AfterEach
    void unlock() throws IOException {
        directory.close();
    }

    private Path write(String name, int first, int count, ClientId writer) throws IOException {
        Path file = StoredLog.folder(directory).resolve(name);
        try (SegmentedRaftLogOutputStream out = new SegmentedRaftLogOutputStream(
                file.toFile(), false, 8 << 20, 1 << 20, ByteBuffer.allocate(1 << 20))) {
            for (int index = first; index < first + count; index++) {
                out.write(LogEntryProto.newBuilder()
                        .setTerm(1)
                        .setIndex(index)
                        .setStateMachineLogEntry(StateMachineLogEntryProto.newBuilder()
                                .setClientId(writer.toByteString())
                                .setLogData(content))
                        .build());
            }
        }
        return file;
    }

    private Path writeOnlyFile(int count) throws IOException {
        return write("log_inprogress_0", 0, count, leader);
    }

    private static void zero(Path file, int from, int to) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, from, Math.min(to, bytes.length), (byte) 0);
        Files.write(file, bytes);
    }

    private static void zeroASectorOfTheSecondEntry(Path file) throws IOException {
        zero(file, ENTRY_BYTES + SECTOR, ENTRY_BYTES + 2 * SECTOR);
    }

    private Optional<String> check() throws IOException {
        return new StoredLog(directory).check();
    }

    private void assertRefused(String finding) {
        assertThatThrownBy(this::check).hasMessageContainingAll("is damaged", finding);
    }

    @Test
    void aHoleInAsManyEntriesAsOneSyncCoversIsATornWrite() throws IOException {
        zeroASectorOfTheSecondEntry(writeOnlyFile(1 + ENTRIES_IN_A_SYNC));
        new CommitNote(directory).advanceTo(0);
        assertThat(check().orElseThrow()).contains("unfinished write");
    }

    @Test
    void aHoleInMoreEntriesThanOneSyncCoversIsDamage() throws IOException {
        zeroASectorOfTheSecondEntry(writeOnlyFile(2 + ENTRIES_IN_A_SYNC));
        assertRefused("a bad entry at position");
    }

    @Test
    void aTornMessageThatContainsALogIsStillATornWrite() throws IOException {
        Path other = write("other", 0, 2 * ENTRIES_IN_A_SYNC, ClientId.randomId());
        content = ByteString.copyFrom(Files.readAllBytes(other));
        int inSecondEntry = (content.size() / SECTOR + 2) * SECTOR;
        zero(writeOnlyFile(3), inSecondEntry, inSecondEntry + SECTOR);
        assertThat(check()).isPresent();
    }

    @Test
    void aHoleInAnEntryThatWasNotedAsCommittedIsDamage() throws IOException {
        zeroASectorOfTheSecondEntry(writeOnlyFile(2));
        new CommitNote(directory).advanceTo(1);
        assertRefused("can be read up to entry 0, but had reached entry 1");
    }

    @Test
    void aLogThatHasLostItsLastFileIsDamaged() throws IOException {
        write("log_0-1", 0, 2, leader);
        Path last = write("log_inprogress_2", 2, 2, leader);
        new CommitNote(directory).advanceTo(3);
        assertThat(check()).isEmpty();
        Files.delete(last);
        assertRefused("had reached entry 3");
    }

    @Test
    void aTornNoteProvesNothing() throws IOException {
        writeOnlyFile(2);
        new CommitNote(directory).advanceTo(5);
        zero(directory.log().resolve("committed"), Long.BYTES, 2 * Long.BYTES);
        assertThat(check()).isEmpty();
    }

    @Test
    void onlyTheLastFileCanBeTorn() throws IOException {
        Path earlier = write("log_0-2", 0, 3, leader);
        write("log_inprogress_3", 3, 0, leader);
        zeroASectorOfTheSecondEntry(earlier);
        assertRefused("of log_0-2");
        zero(earlier, 0, Integer.MAX_VALUE);
        assertRefused("lacks entry 0, before log_inprogress_3");
    }

    @Test
    void anEmptyRecordOfVotesIsDamage() throws IOException {
        Files.createFile(StoredLog.folder(directory).resolve("raft-meta"));
        assertRefused("record of votes is empty");
    }

    @Test
    void entriesBehindAZeroedHeaderAreDamage() throws IOException {
        Path file = writeOnlyFile(2);
        zero(file, 0, SECTOR);
        assertRefused("a bad entry at position 8");
        zero(file, 0, Integer.MAX_VALUE);
        assertThat(check()).isEmpty();
    }
}
