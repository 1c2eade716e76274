<server>
  <jmsConnectionFactory jndiName="jms/auditor">
    <connectionManager enableContainerAuthForDirectLookups="true"/>
    <containerAuthData user="auditor" password="audit-secret"/>
    <properties.waybill-ra/>
  </jmsConnectionFactory>

  <dataSource jndiName="jdbc/ledger" type="javax.sql.XADataSource">
    <jdbcDriver>
      <library>
        <file name="${server.config.dir}/apps/postgresql.jar"/>
      </library>
    </jdbcDriver>
    <properties.postgresql serverName="127.0.0.1" portNumber="${DATABASE_PORT}" databaseName="postgres" user="postgres"/>
  </dataSource>

  <jmsQueue id="in"><properties.waybill-ra name="in"/></jmsQueue>
  <jmsTopic id="prices"><properties.waybill-ra name="prices"/></jmsTopic>
  <jmsActivationSpec id="probe/Relay"><properties.waybill-ra/></jmsActivationSpec>
  <jmsActivationSpec id="probe/SharedSubscriber"><properties.waybill-ra/></jmsActivationSpec>
  <jmsActivationSpec id="probe/DurableSubscriber"><properties.waybill-ra/></jmsActivationSpec>
  <jmsActivationSpec id="probe/UntransactedSubscriber"><properties.waybill-ra/></jmsActivationSpec>
  <webApplication location="probe.war"/>
</server>
