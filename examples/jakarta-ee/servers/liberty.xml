<!-- Put this in the server's configDropins/defaults, and waybill-ra.rar and orders.war in its apps. -->
<server>
  <featureManager>
    <feature>connectors-2.1</feature>
    <feature>messaging-3.1</feature>
    <feature>mdb-4.0</feature>
    <feature>enterpriseBeansLite-4.0</feature>
    <feature>cdi-4.0</feature>
    <feature>servlet-6.0</feature>
    <feature>jndi-1.0</feature>
  </featureManager>

  <resourceAdapter id="waybill-ra" location="${server.config.dir}/apps/waybill-ra.rar">
    <properties.waybill-ra url="${WAYBILL_URL}" user="${WAYBILL_USER}" password="env:WAYBILL_PASSWORD"/>
  </resourceAdapter>

  <jmsConnectionFactory jndiName="jms/waybill">
    <properties.waybill-ra/>
  </jmsConnectionFactory>

  <jmsQueue id="jms/orders" jndiName="jms/orders">
    <properties.waybill-ra name="orders"/>
  </jmsQueue>

  <!-- Each bean needs one of these, named MODULE/BEAN. -->
  <jmsActivationSpec id="orders/Warehouse">
    <properties.waybill-ra/>
  </jmsActivationSpec>

  <webApplication location="orders.war"/>
</server>
