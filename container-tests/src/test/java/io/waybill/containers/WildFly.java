package io.waybill.containers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class WildFly extends Server {
    final Path deployments = home.resolve("standalone/deployments");
    final Path configuration = home.resolve("standalone/configuration/standalone-full.xml");
    private final Pattern binding = Pattern.compile("(<socket-binding name=\"([\\w-]+)\".*? port=)\"[^\"]+\"");

    WildFly(String jvmOptions) throws IOException {
        super("wildfly");
        Archives.edit(
                configuration,
                xml -> binding.matcher(xml)
                        .replaceAll(found ->
                                "$1\"" + (found.group(2).equals("http") ? httpPort : Programs.freePort()) + "\"")
                        .replace("scan-interval=\"5000\"", "scan-interval=\"500\""));
        programs.environment.put("JAVA_OPTS", "-Djava.net.preferIPv4Stack=true " + jvmOptions);
    }

    void configure(Path script) throws IOException, InterruptedException {
        programs.run(home.resolve("bin/jboss-cli.sh"), "--file=" + script);
    }

    @Override
    void install() throws Exception {
        configure(Archives.SET_UP.resolve("wildfly.cli"));
        configure(Archives.CLASSES.resolve("probe-wildfly.cli"));
        Archives.copy(Archives.GIVEN.resolve("waybill-ra.rar"), deployments);
        Archives.copy(Archives.GIVEN.resolve("orders.war"), deployments);
        Archives.copy(Archives.probe(), deployments);
        start();
    }

    @Override
    Object[] command() {
        return new Object[] {
            home.resolve("bin/standalone.sh"),
            "-c",
            "standalone-full.xml",
            "-b",
            "127.0.0.1",
            "-bmanagement",
            "127.0.0.1"
        };
    }

    @Override
    boolean hasFailed() throws IOException {
        try (Stream<Path> files = Files.list(deployments)) {
            return super.hasFailed() || files.anyMatch(file -> file.toString().endsWith(".failed"));
        }
    }

    @Override
    void undeployApplications() throws IOException {
        undeploy("orders.war");
        undeploy("probe.war");
    }

    @Override
    void undeployAdapter() throws IOException {
        undeploy("waybill-ra.rar");
    }

    private void undeploy(String archive) throws IOException {
        Programs.await().until(() -> Files.deleteIfExists(deployments.resolve(archive + ".deployed")));
        Programs.await().until(() -> Files.exists(deployments.resolve(archive + ".undeployed")));
    }
}
