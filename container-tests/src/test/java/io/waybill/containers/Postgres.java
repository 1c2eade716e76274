package io.waybill.containers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server of the test's own, from Debian's package. */
final class Postgres implements AutoCloseable {
    final int port = Programs.freePort();
    private final Path directory = Files.createTempDirectory("waybill-postgres");
    private final Programs programs = new Programs(directory, Archives.WORK.resolve("postgres.log"));
    private final Path bin;
    /** PostgreSQL refuses to run as root. */
    private final boolean root = System.getProperty("user.name").equals("root");

    Postgres() throws Exception {
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
            bin = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
        }
        if (root) {
            programs.run("chown", "postgres", directory);
        }
        run("initdb", "-D", "data", "-U", "postgres", "--auth=trust", "--no-sync");
        run(
                "pg_ctl",
                "start",
                "-w",
                "-D",
                "data",
                "-o",
                "-p " + port + " -h 127.0.0.1 -c unix_socket_directories= -c max_prepared_transactions=20");
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE ledger (entry text)");
        }
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        List<Object> command = new ArrayList<>(root ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(bin.resolve(program));
        command.addAll(List.of(arguments));
        programs.run(command.toArray());
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres");
    }

    List<String> entries() throws SQLException {
        return column("SELECT entry FROM ledger");
    }

    List<String> inDoubt() throws SQLException {
        return column("SELECT gid FROM pg_prepared_xacts");
    }

    private List<String> column(String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }

    @Override
    public void close() throws IOException, InterruptedException {
        run("pg_ctl", "stop", "-w", "-m", "immediate", "-D", "data");
        Archives.delete(directory);
    }
}
