package io.waybill.containers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

final class GlassFish extends Server {
    private final Path domain = home.resolve("glassfish/domains/domain1");
    private final Path asadmin = home.resolve("bin/asadmin");
    private final int adminPort = Programs.freePort();

    GlassFish() throws IOException {
        super("glassfish");
        Archives.edit(domain.resolve("config/domain.xml"), this::onLoopback);
        programs.environment.put("PATH", home.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
        programs.environment.put("AS_ADMIN_HOST", "127.0.0.1");
        programs.environment.put("AS_ADMIN_PORT", String.valueOf(adminPort));
        programs.environment.put("JAVA_TOOL_OPTIONS", QUICK_START);
    }

    /** As shipped, every listener is on all addresses, the built-in broker's and the remote shell's included. */
    private String onLoopback(String xml) {
        return Pattern.compile("\\bport=\"(\\d+)\"")
                .matcher(xml)
                .replaceAll(found -> "port=\"" + portFor(found.group(1)) + "\"")
                .replace("0.0.0.0", "127.0.0.1")
                .replace("<network-listener port=", "<network-listener address=\"127.0.0.1\" port=")
                .replace("<jmx-connector ", "<jmx-connector enabled=\"false\" ")
                .replaceAll("<jvm-options>-Dorg.glassfish.additionalOSGiBundlesToStart.*", "")
                .replaceFirst("<transaction-service ", """
                        <jms-service type="DISABLED" default-jms-host="default_JMS_host">
                          <jms-host name="default_JMS_host" host="127.0.0.1" port="%d"/>
                        </jms-service>
                        $0""".formatted(Programs.freePort()));
    }

    private int portFor(String shipped) {
        return switch (shipped) {
            case "8080" -> httpPort;
            case "4848" -> adminPort;
            default -> Programs.freePort();
        };
    }

    @Override
    void install() throws Exception {
        Archives.copy(Archives.GIVEN.resolve("postgresql.jar"), domain.resolve("lib"));
        startAndAwaitAdministration();
        programs.run("sh", Archives.SET_UP.resolve("glassfish.sh"));
        programs.run("sh", Archives.CLASSES.resolve("probe-glassfish.sh"));
        programs.run(asadmin, "deploy", "orders.war");
        programs.run(asadmin, "deploy", Archives.probe());
    }

    private void startAndAwaitAdministration() throws IOException {
        start();
        awaitAnswer("/", "");
        Programs.await()
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> programs.run(asadmin, "uptime"));
    }

    @Override
    Object[] command() {
        return new Object[] {asadmin, "start-domain", "--verbose"};
    }

    @Override
    void undeployApplications() throws Exception {
        programs.run(asadmin, "undeploy", "orders");
        programs.run(asadmin, "undeploy", "probe");
    }

    @Override
    void undeployAdapter() throws Exception {
        programs.run(asadmin, "undeploy", "--cascade=true", "waybill-ra");
    }
}
