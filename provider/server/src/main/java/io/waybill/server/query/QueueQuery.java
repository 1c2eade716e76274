package io.waybill.server.query;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.jms.Verbatim;
import io.waybill.message.Values;
import jakarta.jms.JMSException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One query of one queue. The messages pass through a file, since the columns are known only after the last. */
public final class QueueQuery implements AutoCloseable {
    private static final int ROWS_PER_COMMIT = 1_000;

    private final String sql;
    private final Columns columns;
    private final Scratch scratch;
    private final AtomicLong read = new AtomicLong();

    public QueueQuery(String sql) throws IOException {
        this.sql = sql.strip().replaceFirst(";$", "");
        this.columns = new Columns(sql);
        try {
            scratch = new Scratch();
        } catch (SQLException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    /** Returns how many messages have been read so far. */
    public long read() {
        return read.get();
    }

    /** Returns at most {@code maxRows} rows, or all for 0. Closing stops a query that has timed out. */
    public Answer run(Verbatim session, String queue, @Nullable String selector, long maxRows, Duration timeout)
            throws TimeoutException {
        FutureTask<Answer> task = new FutureTask<>(() -> {
            Path rows = scratch.file("rows");
            copy(session, queue, selector, rows);
            load(rows);
            return new Answer(scratch.select(sql, maxRows));
        });
        Thread worker = new Thread(task, "waybill-query");
        worker.setDaemon(true);
        worker.start();
        try {
            return task.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException failed) {
            throw explain(failed.getCause());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CompletionException(interrupted);
        }
    }

    private RuntimeException explain(@Nullable Throwable failure) {
        if (failure instanceof SQLException error) {
            return SqlErrors.explain(error, columns.known());
        } else if (failure instanceof StackOverflowError) {
            return new IllegalArgumentException("The query is nested too deeply.");
        }
        return failure instanceof OutOfMemoryError ? SqlErrors.outOfMemory(failure) : new CompletionException(failure);
    }

    private void copy(Verbatim session, String queue, @Nullable String selector, Path rows)
            throws IOException, JMSException {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(rows)))) {
            session.browse(queue, selector, message -> {
                Encoder row = new Encoder(256);
                Values.writeMap(columns.row(message), row);
                out.writeInt(row.size());
                out.write(row.toByteArray());
                read.incrementAndGet();
            });
        }
    }

    private void load(Path rows) throws IOException, SQLException {
        Map<String, ColumnType> types = columns.types();
        StringBuilder definition = new StringBuilder("CREATE TABLE messages (JMSPosition BIGINT PRIMARY KEY");
        types.forEach((name, type) -> definition.append(", \"" + name.replace("\"", "\"\"") + "\" " + type.sql()));
        scratch.execute(definition + ")");
        scratch.owner().setAutoCommit(false);
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(rows)));
                PreparedStatement insert = scratch.owner()
                        .prepareStatement("INSERT INTO messages VALUES (?" + ", ?".repeat(types.size()) + ")")) {
            for (long position = 1; position <= read(); position++) {
                Map<String, @Nullable Object> row = Values.readMap(new Decoder(in.readNBytes(in.readInt())));
                int index = 1;
                insert.setLong(index, position);
                for (Map.Entry<String, ColumnType> column : types.entrySet()) {
                    insert.setObject(++index, column.getValue().toSql(row.get(column.getKey())));
                }
                insert.executeUpdate();
                if (position % ROWS_PER_COMMIT == 0) {
                    scratch.owner().commit();
                }
            }
        }
        scratch.owner().commit();
        Files.delete(rows);
    }

    @Override
    public void close() {
        scratch.close();
    }
}
