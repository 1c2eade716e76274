package io.waybill.server.query;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.h2.command.query.Query;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;

/**
 * An H2 database in a temporary directory, which closing deletes. It is a file so that a deep queue need not fit in
 * memory.
 *
 * <p>A user's SQL passes two guards. It runs as a reader who is no administrator, which is what H2 asks of anyone who
 * would touch a file, link a database or define a function. And it must parse as one query.
 */
final class Scratch implements AutoCloseable {
    /** The words that are no longer keywords are likely names of properties. */
    private static final String SETTINGS =
            ";DATABASE_TO_UPPER=FALSE;TIME ZONE=UTC" + ";NON_KEYWORDS=KEY,VALUE,YEAR,MONTH,DAY,HOUR,MINUTE,SECOND";

    private static final String OWNERS_SETTINGS =
            ";FILE_LOCK=NO;TRACE_LEVEL_FILE=0;DB_CLOSE_ON_EXIT=FALSE;CACHE_SIZE=4096;MAX_MEMORY_ROWS=2000;RETENTION_TIME=0";

    private static final Pattern QUOTED = Pattern.compile("'[^']*'|\"[^\"]*\"");
    /** H2 reads it as the reader's own name even when told that it is no keyword. */
    private static final Pattern USER = Pattern.compile("(?i)\\buser\\b");

    private final Path directory = Files.createTempDirectory("waybill-query");
    private final Thread onInterrupt = new Thread(this::discard);
    private final JdbcConnection owner;
    private final JdbcConnection reader;
    private final SessionLocal readersSession;
    private final Database database;

    Scratch() throws IOException, SQLException {
        // No Driver: it would register itself for jdbc:h2 URLs.
        String url = "jdbc:h2:" + directory.resolve("messages").toAbsolutePath() + SETTINGS;
        owner = new JdbcConnection(url + OWNERS_SETTINGS, null, "OWNER", "", false);
        execute("CREATE USER READER PASSWORD ''");
        execute("GRANT SELECT ON SCHEMA PUBLIC TO READER");
        reader = new JdbcConnection(url, null, "READER", "", true);
        readersSession = (SessionLocal) reader.getSession();
        database = readersSession.getDatabase();
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    Path file(String name) {
        return directory.resolve(name);
    }

    Connection owner() {
        return owner;
    }

    void execute(String ownSql) throws SQLException {
        try (Statement statement = owner.createStatement()) {
            statement.execute(ownSql);
        }
    }

    /** Runs a user's query. {@code maxRows} is 0 for no limit. */
    ResultSet select(String sql, long maxRows) throws SQLException {
        try {
            // Unlike JDBC, which would run what follows a semicolon, this takes a single statement.
            if (!(readersSession.prepare(sql) instanceof Query)) {
                throw new IllegalArgumentException("A query only reads: it must be one SELECT.");
            }
        } catch (DbException refused) {
            throw refused.getSQLException();
        }
        if (USER.matcher(QUOTED.matcher(sql).replaceAll(" ")).find()) {
            throw new IllegalArgumentException("USER is a word of SQL. Put a property of that name in double quotes.");
        }
        Statement statement = reader.createStatement();
        statement.setLargeMaxRows(maxRows);
        return statement.executeQuery(sql);
    }

    /** Waits for no statement, since one inside a regular expression would never notice. */
    private void discard() {
        readersSession.cancel();
        database.shutdownImmediately();
        database.getTempFileDeleter().deleteAll();
        FileUtils.deleteQuietly(directory.toFile());
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(onInterrupt);
        discard();
    }
}
