<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.lakeferry</groupId>
    <artifactId>lakeferry</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>lakeferry-job-service</artifactId>
  <description>Keeps jobs, connections and schedules, serves the API, and coordinates runs</description>

  <dependencies>
    <dependency>
      <groupId>io.lakeferry</groupId>
      <artifactId>lakeferry-server</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>test</scope>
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
