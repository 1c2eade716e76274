#!/bin/sh
# Run in the directory of waybill-ra.rar while the domain is up.
set -e

asadmin create-resource-adapter-config \
    --property "url=\"$WAYBILL_URL\":user=\"$WAYBILL_USER\":password=\"env:WAYBILL_PASSWORD\"" waybill-ra
asadmin deploy waybill-ra.rar

asadmin create-connector-connection-pool --raname waybill-ra --connectiondefinition jakarta.jms.ConnectionFactory \
    --transactionsupport XATransaction --isconnectvalidatereq=true waybill
asadmin create-connector-resource --poolname waybill jms/waybill
asadmin create-admin-object --raname waybill-ra --restype jakarta.jms.Queue --property name=orders jms/orders

# Recovery at start-up is off by default.
asadmin set server-config.transaction-service.automatic-recovery=true
