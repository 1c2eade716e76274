package io.waybill.managed;

import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.nio.file.Path;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/**
 * A queue manager as a transaction manager sees it. It has the methods of Narayana's {@code XAResourceWrapper}, which a
 * subclass may declare. It must not be serializable, or Narayana would write it into its log.
 */
public abstract class NamedResource implements XAResource {
    private final String name;
    private volatile int timeoutSeconds;

    /** One call on a session's own resource. */
    public interface Call {
        void on(XAResource resource) throws XAException;
    }

    protected NamedResource(String name) {
        this.name = name;
    }

    /**
     * Returns a name that survives a restart, holds no secret, and differs between queue managers and between users.
     * Narayana takes a branch that the named resource does not list as committed, and a user sees only its own.
     */
    public static String nameOf(WaybillUrl url) {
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

    public static XAException error(int code, String why, @Nullable Exception cause) {
        XAException error = new XAException(why);
        error.errorCode = code;
        error.initCause(cause);
        return error;
    }

    protected abstract void call(Call call) throws XAException;

    @Override
    public int prepare(Xid xid) throws XAException {
        int[] vote = new int[1];
        call(resource -> vote[0] = resource.prepare(xid));
        return vote[0];
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        call(resource -> resource.commit(xid, onePhase));
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        call(resource -> resource.rollback(xid));
    }

    @Override
    public void forget(Xid xid) throws XAException {
        call(resource -> resource.forget(xid));
    }

    @Override
    public Xid[] recover(int flags) throws XAException {
        Xid[][] found = {new Xid[0]};
        if ((flags & TMSTARTRSCAN) != 0) {
            call(resource -> found[0] = resource.recover(TMSTARTRSCAN | TMENDRSCAN));
        }
        return found[0];
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return equals(other);
    }

    @Override
    public int getTransactionTimeout() {
        return timeoutSeconds;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        timeoutSeconds = seconds;
        return true;
    }

    public XAResource getResource() {
        return this;
    }

    public String getProductName() {
        return "Waybill";
    }

    public @Nullable String getProductVersion() {
        return NamedResource.class.getPackage().getImplementationVersion();
    }

    public String getJndiName() {
        return name;
    }

    @Override
    public String toString() {
        return name;
    }
}
