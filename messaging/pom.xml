<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.lakeferry</groupId>
    <artifactId>lakeferry</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>lakeferry-messaging</artifactId>
  <description>Topics, the protocol between the services, and the worker runtime</description>

  <dependencies>
    <dependency>
      <groupId>io.lakeferry</groupId>
      <artifactId>lakeferry-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-messaging-kafka</artifactId>
    </dependency>
  </dependencies>
</project>
