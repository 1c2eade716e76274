<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waybill</groupId>
    <artifactId>waybill-compatibility</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>waybill-compatibility-spring-boot3</artifactId>
  <name>Waybill in Spring Boot 3.5</name>
  <description>Runs the tests of the module beside it with Boot 3.5's libraries.</description>

  <properties>
    <spring-boot.version>${spring-boot3.version}</spring-boot.version>
    <narayana-starter.version>3.5.0</narayana-starter.version>
    <narayana.version>7.2.2.Final</narayana.version>
    <camel.version>4.17.0</camel.version>
    <junit.version>5.14.5</junit.version>
  </properties>

  <build>
    <testSourceDirectory>../spring/src/test/java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>../spring/src/test/resources</directory>
      </testResource>
    </testResources>
  </build>
</project>
