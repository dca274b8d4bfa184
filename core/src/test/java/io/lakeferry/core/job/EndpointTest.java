package io.lakeferry.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointTest {
    @Test
    void resolvesReferences(@TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("secret"), "\uFEFFa $1 \\b\r\n");

        Endpoint resolved =
                new Endpoint("here", "${env:PATH}/x", null, "${file:secret}", directory.toString()).resolve();

        assertThat(resolved.url()).isEqualTo(System.getenv("PATH") + "/x");
        assertThat(resolved.password()).isEqualTo("a $1 \\b");
    }

    @Test
    void namesAMissingVariable() {
        assertThatThrownBy(() -> new Endpoint("here", "x", null, "${env:LAKEFERRY_NOT_SET}", "/").resolve())
                .hasMessageContaining("LAKEFERRY_NOT_SET is not set");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db/shop?user=a&password=hunter2",
                "jdbc:postgresql://db/shop?password=x@hunter2",
                "postgres://a:hunter2@db/shop",
                "jdbc:x://db/shop;PWD=hunter2;a=b",
                "jdbc:postgresql://db:5432/shop?user=a@b&password=hunter2"
            })
    void hidesSecretsInUrls(String url) {
        Endpoint endpoint = new Endpoint("here", url, null, "other-secret", "/");

        assertThat(endpoint.toString())
                .doesNotContain("hunter2")
                .contains("//db")
                .endsWith("/shop");
        assertThat(endpoint.redact("cannot open " + url + " with other-secret"))
                .doesNotContain("hunter2", "other-secret");
    }

    @Test
    void aPasswordInBracesStaysOutOfMessages() {
        Endpoint endpoint = new Endpoint(
                "source", "jdbc:sqlserver://db;user=a;password={x:y@z;tail}}end};encrypt=true", null, null, "/");

        assertThat(endpoint.displayUrl()).isEqualTo("jdbc:sqlserver://db");
        assertThat(endpoint.redact("bad value {x:y@z;tail}}end}")).isEqualTo("bad value ***");
    }
}
