<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waybill</groupId>
    <artifactId>waybill-provider</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>waybill</artifactId>
  <name>Waybill core</name>
  <description>The JMS client and the queue manager.</description>

  <dependencies>
    <dependency>
      <groupId>jakarta.jms</groupId>
      <artifactId>jakarta.jms-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
      <version>4.2.21.Final</version>
    </dependency>

    <!-- For io.waybill.narayana alone. -->
    <dependency>
      <groupId>org.jboss.narayana.jta</groupId>
      <artifactId>narayana-jta</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>jakarta.transaction</groupId>
      <artifactId>jakarta.transaction-api</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.jboss</groupId>
      <artifactId>jboss-transaction-spi</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.jboss.logging</groupId>
      <artifactId>jboss-logging</artifactId>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- An application's own H2 or Netty must not replace the version that Waybill was tested with. -->
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <includes>
                  <include>com.h2database:h2</include>
                  <include>io.netty:*</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>org.h2</pattern>
                  <shadedPattern>io.waybill.shaded.h2</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.netty</pattern>
                  <shadedPattern>io.waybill.shaded.io.netty</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <!-- MVStore and what it needs: no SQL, server or JDBC driver. -->
                  <artifact>com.h2database:h2</artifact>
                  <includes>
                    <include>org/h2/mvstore/*</include>
                    <include>org/h2/mvstore/cache/*</include>
                    <include>org/h2/mvstore/type/*</include>
                    <include>org/h2/compress/Compress*</include>
                    <include>org/h2/api/ErrorCode.class</include>
                    <include>org/h2/engine/Constants.class</include>
                    <include>org/h2/engine/SysProperties.class</include>
                    <include>org/h2/jdbc/JdbcException.class</include>
                    <include>org/h2/jdbc/JdbcSQL*Exception.class</include>
                    <include>org/h2/message/DbException.class</include>
                    <include>org/h2/security/AES.class</include>
                    <include>org/h2/security/BlockCipher.class</include>
                    <include>org/h2/security/SHA256.class</include>
                    <include>org/h2/store/fs/*</include>
                    <include>org/h2/store/fs/disk/*</include>
                    <include>org/h2/store/fs/encrypt/*</include>
                    <include>org/h2/util/Bits.class</include>
                    <include>org/h2/util/IOUtils.class</include>
                    <include>org/h2/util/MathUtils.class</include>
                    <include>org/h2/util/MemoryEstimator.class</include>
                    <include>org/h2/util/SortedProperties.class</include>
                    <include>org/h2/util/StringUtils.class</include>
                    <include>org/h2/util/Utils.class</include>
                    <include>org/h2/util/Utils$*</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>io.netty:*</artifact>
                  <includes>
                    <include>io/netty/**</include>
                  </includes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/NOTICE</resource>
                  <file>${project.basedir}/../../NOTICE</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/LICENSE</resource>
                  <file>${project.basedir}/../../LICENSE</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Without this, a second build would shade the jar that the first one left. -->
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
        </configuration>
        <executions>
          <execution>
            <!-- The history checker, for the tests of other modules. -->
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>io/waybill/history/**</include>
              </includes>
              <excludes>
                <exclude>**/*Test.class</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Runs one Jazzer target in place of the tests: see docs/conformance.md. -->
      <id>fuzz</id>
      <activation>
        <property>
          <name>fuzz.target</name>
        </property>
      </activation>
      <properties>
        <skipTests>true</skipTests>
        <fuzz.seconds>600</fuzz.seconds>
        <fuzz.options>-max_len=4096</fuzz.options>
      </properties>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>fuzz</id>
                <phase>test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <workingDirectory>${project.build.directory}</workingDirectory>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>
                    -Xmx512m -classpath %classpath com.code_intelligence.jazzer.Jazzer
                    --target_class=io.waybill.${fuzz.target} --instrumentation_includes=io.waybill.**
                    -max_total_time=${fuzz.seconds} -timeout=60 -create_missing_dirs=1 ${fuzz.options}
                    corpus-${fuzz.target}
                  </commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
