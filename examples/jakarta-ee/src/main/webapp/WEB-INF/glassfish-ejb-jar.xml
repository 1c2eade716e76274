<?xml version="1.0" encoding="UTF-8"?>
<glassfish-ejb-jar>
  <enterprise-beans>
    <ejb>
      <ejb-name>Warehouse</ejb-name>
      <mdb-resource-adapter>
        <resource-adapter-mid>waybill-ra</resource-adapter-mid>
      </mdb-resource-adapter>
    </ejb>
  </enterprise-beans>
</glassfish-ejb-jar>
