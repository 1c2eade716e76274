package io.waybill.jms;

import io.waybill.message.Head;
import io.waybill.message.ReceivedProperties;
import jakarta.jms.ConnectionMetaData;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;

/** What a connection says of its provider. */
public final class WaybillMetaData implements ConnectionMetaData {
    @Override
    public String getJMSVersion() {
        return "3.1";
    }

    @Override
    public int getJMSMajorVersion() {
        return 3;
    }

    @Override
    public int getJMSMinorVersion() {
        return 1;
    }

    @Override
    public String getJMSProviderName() {
        return "Waybill";
    }

    /** Classes that are run from outside their jar have no version. */
    @Override
    public String getProviderVersion() {
        return Objects.requireNonNullElse(WaybillMetaData.class.getPackage().getImplementationVersion(), "0.0");
    }

    @Override
    public int getProviderMajorVersion() {
        return versionPart(0);
    }

    @Override
    public int getProviderMinorVersion() {
        return versionPart(1);
    }

    private int versionPart(int index) {
        return Integer.parseInt(getProviderVersion().split("\\D", -1)[index]);
    }

    @Override
    public Enumeration<String> getJMSXPropertyNames() {
        return Collections.enumeration(
                List.of(Head.GROUP_ID, "JMSXGroupSeq", ReceivedProperties.DELIVERY_COUNT, ReceivedProperties.USER_ID));
    }
}
