package io.waybill.ra;

import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where to connect and as whom. What a factory or a bean leaves out, it inherits from the adapter. */
public abstract class ConnectionProperties implements Serializable {
    private static final long serialVersionUID = 1L;

    private @Nullable String url;
    private @Nullable String user;
    private @Nullable String password;
    private @Nullable String clientId;

    ConnectionProperties() {}

    public @Nullable String getUrl() {
        return url;
    }

    public void setUrl(@Nullable String url) {
        this.url = url;
    }

    public @Nullable String getUser() {
        return user;
    }

    public void setUser(@Nullable String user) {
        setUserName(user);
    }

    public @Nullable String getPassword() {
        return password;
    }

    public void setPassword(@Nullable String password) {
        this.password = password;
    }

    public @Nullable String getClientId() {
        return clientId;
    }

    public void setClientId(@Nullable String clientId) {
        this.clientId = clientId;
    }

    public @Nullable String getUserName() {
        return user;
    }

    /** Containers set both names, so an empty one leaves the other standing. */
    public void setUserName(@Nullable String userName) {
        if (given(userName) != null) {
            user = userName;
        }
    }

    /** Returns null for a property that is unset, which some containers write as an empty string. */
    static @Nullable String given(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    final boolean hasUrl() {
        return given(url) != null;
    }

    /** Returns the whole URL. One with a {@code url} of its own inherits nothing, so no password goes to another host. */
    final WaybillUrl resolve(Supplier<WaybillUrl> inherited) {
        String own = given(url);
        WaybillUrl base = own == null ? inherited.get() : WaybillUrl.parse(own);
        Map<String, String> overrides = new HashMap<>();
        String name = given(user);
        if (name != null) {
            overrides.put(Setting.USER.key(), name);
        }
        if (password != null && !password.isEmpty()) {
            overrides.put(Setting.PASSWORD.key(), password);
        }
        String id = given(clientId);
        if (id != null) {
            overrides.put(Setting.CLIENT_ID.key(), id);
        }
        return base.with(Settings.DEFAULTS.with(overrides));
    }

    final List<@Nullable String> values() {
        return Arrays.asList(url, user, password, clientId);
    }
}
