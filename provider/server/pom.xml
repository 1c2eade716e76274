<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waybill</groupId>
    <artifactId>waybill-provider</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>waybill-server</artifactId>
  <name>Waybill server</name>
  <description>The server and the command line, as the self-contained waybill.jar.</description>

  <dependencies>
    <dependency>
      <groupId>io.waybill</groupId>
      <artifactId>waybill</artifactId>
    </dependency>
    <dependency>
      <groupId>io.waybill</groupId>
      <artifactId>waybill-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-configuration2</artifactId>
      <version>2.15.1</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.22.0</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
      <version>2.23.0</version>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
    <dependency>
      <groupId>io.waybill</groupId>
      <artifactId>waybill</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.waybill</groupId>
      <artifactId>waybill-cluster</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/waybill.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- The waybill artifact carries Netty, relocated. -->
                  <exclude>io.netty:*</exclude>
                  <exclude>com.nimbusds:*</exclude>
                </excludes>
              </artifactSet>
              <!-- The jar is also a client's class path, where it must not hide the application's own libraries. -->
              <relocations>
                <relocation>
                  <pattern>picocli.</pattern>
                  <shadedPattern>io.waybill.shaded.picocli.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.</pattern>
                  <shadedPattern>io.waybill.shaded.commons.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml.jackson.</pattern>
                  <shadedPattern>io.waybill.shaded.jackson.</shadedPattern>
                </relocation>
                <relocation>
                  <!-- All of H2, for the query command. The store's own MVStore is apart, in the waybill artifact. -->
                  <pattern>org.h2</pattern>
                  <shadedPattern>io.waybill.shaded.sql.h2</shadedPattern>
                  <excludes>
                    <!-- These name entries of a zip file inside H2's jar, which keep their names. -->
                    <exclude>org/h2/res/**</exclude>
                  </excludes>
                </relocation>
                <relocation>
                  <pattern>org.apache.ratis</pattern>
                  <shadedPattern>io.waybill.shaded.ratis</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.slf4j</pattern>
                  <shadedPattern>io.waybill.shaded.slf4j</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <!-- It would answer an application's own jdbc:h2 URLs. -->
                  <artifact>com.h2database:h2</artifact>
                  <excludes>
                    <exclude>META-INF/services/java.sql.Driver</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>*.dtd</exclude>
                  </excludes>
                </filter>
                <filter>
                  <!-- Ratis's server needs these of the libraries that it carries, and not gRPC or native code. -->
                  <artifact>org.apache.ratis:ratis-thirdparty-misc</artifact>
                  <includes>
                    <include>org/apache/ratis/thirdparty/com/google/common/**</include>
                    <include>org/apache/ratis/thirdparty/com/google/protobuf/**</include>
                    <include>org/apache/ratis/thirdparty/com/google/thirdparty/**</include>
                    <include>org/apache/ratis/thirdparty/io/netty/util/**</include>
                    <include>META-INF/NOTICE</include>
                  </includes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>io.waybill.server.cli.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE.txt</resource>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Adds BrokersIT, which migrates from real Artemis and ActiveMQ brokers: see docs/moving-messages.md. -->
      <id>brokers</id>
      <dependencies>
        <dependency>
          <!-- Only so that it is built first: it collects the brokers' jars. -->
          <groupId>io.waybill</groupId>
          <artifactId>waybill-benchmarks</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <brokers>${project.basedir}/../benchmarks</brokers>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
