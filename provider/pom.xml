<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waybill</groupId>
    <artifactId>waybill-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>waybill-provider</artifactId>
  <packaging>pom</packaging>
  <name>Waybill provider</name>

  <modules>
    <module>core</module>
  </modules>

  <profiles>
    <profile>
      <id>everything</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <modules>
        <module>junit</module>
        <module>cluster</module>
        <module>spring-boot-starter</module>
        <module>server</module>
        <module>resource-adapter</module>
        <module>benchmarks/artemis</module>
        <module>benchmarks/spring</module>
        <module>benchmarks</module>
      </modules>
    </profile>
    <profile>
      <!-- Choosing a profile of this file switches off the default one, so the quickstart builds the core alone. -->
      <id>quickstart</id>
    </profile>
  </profiles>
</project>
