package io.waybill.containers.probe;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** The database's half of a transaction. */
@SuppressWarnings("BanJNDI")
final class Ledger {
    private Ledger() {}

    static void recordIfAsked(String text) throws NamingException, SQLException {
        if (text.startsWith("record")) {
            try (Connection database =
                            InitialContext.<DataSource>doLookup("jdbc/ledger").getConnection();
                    PreparedStatement insert = database.prepareStatement("INSERT INTO ledger VALUES (?)")) {
                insert.setString(1, text);
                insert.executeUpdate();
            }
        }
    }
}
