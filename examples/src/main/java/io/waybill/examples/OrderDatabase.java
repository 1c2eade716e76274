package io.waybill.examples;

import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
import jakarta.transaction.RollbackException;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import javax.transaction.xa.XAResource;
import org.apache.derby.jdbc.EmbeddedXADataSource;

/** A table of orders in an embedded Derby database, for one thread. In an application, a JDBC pool does the enlisting. */
final class OrderDatabase implements AutoCloseable {
    private final XAConnection xaConnection;
    private final Connection connection;

    OrderDatabase() throws SQLException {
        EmbeddedXADataSource source = new EmbeddedXADataSource();
        source.setDatabaseName("shop");
        source.setCreateDatabase("create");
        registerForRecovery(source);
        xaConnection = source.getXAConnection();
        connection = xaConnection.getConnection();
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE orders (item VARCHAR(100))");
        }
    }

    /** Waybill registers itself. Every other resource in the transaction needs this. */
    private static void registerForRecovery(XADataSource source) throws SQLException {
        XAResource resource = source.getXAConnection().getXAResource();
        XARecoveryModule.getRegisteredXARecoveryModule().addXAResourceRecoveryHelper(new XAResourceRecoveryHelper() {
            @Override
            public boolean initialise(String parameters) {
                return true;
            }

            @Override
            public XAResource[] getXAResources() {
                return new XAResource[] {resource};
            }
        });
    }

    void insert(Transaction transaction, String item) throws SQLException, RollbackException, SystemException {
        if (!transaction.enlistResource(xaConnection.getXAResource())) {
            throw new SQLException("The database could not join the transaction.");
        }
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO orders VALUES (?)")) {
            insert.setString(1, item);
            insert.executeUpdate();
        }
    }

    List<String> items() throws SQLException {
        List<String> items = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT item FROM orders ORDER BY item")) {
            while (rows.next()) {
                items.add(rows.getString(1));
            }
        }
        return items;
    }

    @Override
    public void close() throws SQLException {
        xaConnection.close();
    }
}
