package io.waybill.ra;

import io.waybill.error.Text;
import io.waybill.settings.Secrets;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.ManagedConnectionFactory;
import jakarta.resource.spi.security.PasswordCredential;
import java.util.Map;
import java.util.Objects;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** A user and password from an application or from its container. An empty user stands for the factory's own. */
record Credentials(String user, String password) implements ConnectionRequestInfo {
    static Credentials of(@Nullable String user, @Nullable String password) {
        return user == null || user.isEmpty()
                ? new Credentials("", "")
                : new Credentials(user, Objects.requireNonNullElse(password, ""));
    }

    /** The container's credentials for {@code factory} outrank the application's. */
    static Credentials of(
            ManagedConnectionFactory factory, @Nullable Subject subject, @Nullable ConnectionRequestInfo request) {
        if (subject != null) {
            for (PasswordCredential offered : subject.getPrivateCredentials(PasswordCredential.class)) {
                ManagedConnectionFactory meantFor = offered.getManagedConnectionFactory();
                if (ConnectionProperties.given(offered.getUserName()) != null
                        && (meantFor == null || factory.equals(meantFor))) {
                    return of(offered.getUserName(), new String(offered.getPassword()));
                }
            }
        }
        return request instanceof Credentials given ? given : of(null, null);
    }

    WaybillUrl applyTo(WaybillUrl url) {
        return user.isEmpty()
                ? url
                : url.with(Settings.DEFAULTS.with(
                        Map.of(Setting.USER.key(), user, Setting.PASSWORD.key(), Secrets.literal(password))));
    }

    @Override
    public String toString() {
        return "Credentials[" + Text.printable(user) + "]";
    }
}
