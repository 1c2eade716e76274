#!/bin/sh
# Run in the directory of waybill-ra.rar while the domain is up, and then restart the domain.
set -e

asadmin create-resource-adapter-config \
    --property "url=\"$WAYBILL_URL\":user=\"$WAYBILL_USER\":password=\"env:WAYBILL_PASSWORD\"" waybill-ra
asadmin deploy waybill-ra.rar

asadmin create-connector-connection-pool --raname waybill-ra --connectiondefinition jakarta.jms.ConnectionFactory \
    --transactionsupport XATransaction --isconnectvalidatereq=true waybill
asadmin create-connector-resource --poolname waybill jms/waybill
asadmin create-admin-object --raname waybill-ra --restype jakarta.jms.Queue --property name=orders jms/orders

# The adapter for beans that name none, and recovery at start-up, which is off by default.
asadmin create-jvm-options -Dcom.sun.enterprise.connectors.inbound.ramid=waybill-ra
asadmin set server-config.transaction-service.automatic-recovery=true
