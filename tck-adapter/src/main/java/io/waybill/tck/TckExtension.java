package io.waybill.tck;

import com.sun.ts.lib.util.TestUtil;
import java.io.IOException;
import java.util.Properties;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Points the TCK's harness at {@link TckObjects}, and gives each test a fresh queue manager. JUnit finds it by itself. */
public final class TckExtension implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback {
    private @Nullable TestedProvider provider;

    @Override
    public void beforeAll(ExtensionContext test) {
        Properties harness = new Properties();
        harness.put("porting.ts.jmsObjects.class.1", TckObjects.class.getName());
        harness.put("line.separator", System.lineSeparator());
        harness.put("harness.log.traceflag", "true");
        TestUtil.initNoLogging(harness);
        TestUtil.initJavaTest();
    }

    @Override
    public void beforeEach(ExtensionContext test) throws IOException, NamingException {
        provider = new TestedProvider();
        TckObjects.use(provider);
    }

    @Override
    public void afterEach(ExtensionContext test) throws IOException {
        if (provider != null) {
            provider.close();
            provider = null;
        }
    }
}
