package io.waybill.narayana;

import com.arjuna.ats.internal.jta.resources.arjunacore.XAResourceRecord;
import com.arjuna.ats.internal.jta.resources.arjunacore.XAResourceRecordWrappingPlugin;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.nio.file.Path;
import java.util.List;
import javax.transaction.xa.XAResource;
import org.jboss.tm.XAResourceWrapper;

/**
 * Copies a resource's name into its log record, which Narayana does not do unless a plug-in tells it to. Without the
 * name, recovery cannot tell a branch that has committed from one whose resource is away, and retries it for ever.
 */
final class ResourceNames implements XAResourceRecordWrappingPlugin {
    /**
     * Returns a name that survives a restart, holds no secret, and differs between queue managers and between users.
     * Narayana takes a branch that the named resource does not list as committed, and a user sees only its own.
     */
    static String of(WaybillUrl url) {
        String location = url.scheme() == WaybillUrl.Scheme.FILE
                ? Path.of(url.location()).toAbsolutePath().normalize().toString()
                : url.location();
        Settings identity = Settings.DEFAULTS;
        for (Setting<String> setting : List.of(Setting.USER, Setting.TLS_CERTIFICATE)) {
            String value = url.settings().get(setting);
            identity = value.isEmpty() ? identity : identity.with(setting.key(), value);
        }
        return new WaybillUrl(url.scheme(), location, identity).toString();
    }

    @Override
    public void transcribeWrapperData(XAResourceRecord record) {
        if (record.value() instanceof XAResourceWrapper named) {
            record.setJndiName(named.getJndiName());
        }
    }

    @Override
    public Integer getEISName(XAResource resource) {
        return 0;
    }

    @Override
    public String getEISName(Integer number) {
        return String.valueOf(number);
    }
}
