set -e
asadmin multimode <<END
create-connector-connection-pool --raname waybill-ra --connectiondefinition jakarta.jms.ConnectionFactory --property UserName=auditor:Password=audit-secret auditor
create-connector-resource --poolname auditor jms/auditor
create-jdbc-connection-pool --restype javax.sql.XADataSource --datasourceclassname org.postgresql.xa.PGXADataSource --property serverName=127.0.0.1:portNumber=$DATABASE_PORT:databaseName=postgres:user=postgres:password=unused ledger
create-jdbc-resource --connectionpoolid ledger jdbc/ledger
END
