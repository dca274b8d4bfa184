<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.lakeferry</groupId>
    <artifactId>lakeferry</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>lakeferry-loader-service</artifactId>
  <description>Stages row batches and commits them</description>

  <dependencies>
    <dependency>
      <groupId>io.lakeferry</groupId>
      <artifactId>lakeferry-messaging</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lakeferry</groupId>
      <artifactId>lakeferry-connector-delta</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.lakeferry</groupId>
      <artifactId>lakeferry-connector-postgresql</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.lakeferry</groupId>
      <artifactId>lakeferry-connector-sqlserver</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.lakeferry</groupId>
      <artifactId>lakeferry-connector-mysql</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.lakeferry</groupId>
      <artifactId>lakeferry-connector-files</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-maven-plugin</artifactId>
        <configuration>
          <skip>${skipServices}</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
