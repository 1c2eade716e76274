package io.waybill.containers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

final class Liberty extends Server {
    private final Path server = home.resolve("usr/servers/test");
    private final Path dropIns = server.resolve("configDropins/defaults");
    private final Path apps = server.resolve("apps");

    Liberty() throws IOException {
        super("liberty");
        programs.environment.put("JVM_ARGS", "-Xmx512m " + QUICK_START);
    }

    @Override
    void install() throws Exception {
        Archives.copy(Archives.SET_UP.resolve("liberty.xml"), dropIns);
        Archives.copy(Archives.CLASSES.resolve("probe-liberty.xml"), dropIns);
        for (String file : List.of("waybill-ra.rar", "orders.war", "postgresql.jar")) {
            Archives.copy(Archives.GIVEN.resolve(file), apps);
        }
        Archives.copy(Archives.probe(), apps);
        Files.writeString(server.resolve("server.xml"), """
                <server>
                  <featureManager><feature>jdbc-4.3</feature></featureManager>
                  <variable name="defaultHostName" value="127.0.0.1"/>
                  <httpEndpoint id="defaultHttpEndpoint" host="127.0.0.1" httpPort="%d" httpsPort="-1"/>
                  <logging consoleLogLevel="INFO"/>
                </server>
                """.formatted(httpPort));
        start();
    }

    @Override
    Object[] command() {
        return new Object[] {home.resolve("bin/server"), "run", "test"};
    }

    @Override
    void undeployApplications() throws IOException {
        undeploy("orders.war", "CWWKZ0009I: The application orders");
        undeploy("probe.war", "CWWKZ0009I: The application probe");
    }

    @Override
    void undeployAdapter() throws IOException {
        undeploy("waybill-ra.rar", "J2CA7009I");
    }

    private void undeploy(String archive, String confirmation) throws IOException {
        Files.delete(apps.resolve(archive));
        Programs.await()
                .until(() ->
                        Files.readString(server.resolve("logs/messages.log")).contains(confirmation));
    }
}
