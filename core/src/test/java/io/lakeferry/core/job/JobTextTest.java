package io.lakeferry.core.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.lakeferry.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobTextTest {
    private static final String SIDES = "name: a\nsource: {connection: db}\ndestination: {connection: lake}\n";

    private static Job job(String text, String lake) {
        return new JobText("job.yaml", text)
                .toJob(name -> Optional.ofNullable(
                                Map.of("db", "jdbc:h2:db", "lake", lake).get(name))
                        .map(url -> new NamedConnection(name, new Endpoint("", url, null, null, "/"), null)));
    }

    private static String into(String path) {
        return "name: a\nsource: {connection: db}\ntables: [{from: t}]\ndestination: {connection: lake, path: "
                + Json.toText(path) + "}";
    }

    @Test
    void aFileFindsItsConnectionsBesideItOrWhereItIsTold(@TempDir Path directory) throws IOException {
        Path job = Files.writeString(directory.resolve("job.yaml"), SIDES + "tables: [{from: t}]");
        assertThatThrownBy(() -> JobFile.read(job)).hasMessageContaining("job.yaml:2: there is no connection named db");

        String connections =
                "connections:\n  db: {url: 'jdbc:h2:db', password: '007', pool: site}\n  lake: {url: ./lake}";
        Files.writeString(directory.resolve("connections.yaml"), connections);
        Path other = Files.writeString(
                Files.createDirectory(directory.resolve("other")).resolve("c.yaml"), connections);

        assertThat(JobFile.read(job).source().password()).isEqualTo("007");
        assertThat(JobFile.read(job).pools()).isEqualTo(new Job.Pools("site", null));
        assertThat(JobFile.read(job, other).destination().baseDirectory()).endsWith("other");
    }

    @Test
    void aPathGoesBeforeTheOptionsOfItsConnection() {
        assertThat(job(into("sales/größe 1/"), "/lake/").destination().url()).isEqualTo("/lake/sales/größe 1");
        assertThat(job(into("a"), "s3://bucket/lake?region=x").destination().url())
                .isEqualTo("s3://bucket/lake/a?region=x");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "..",
                "a/../../b",
                "/etc",
                "a\\..\\..",
                "%2e%2e",
                "${env:HOME}",
                "a?endpoint=x",
                "a/.. /b",
                "a//b"
            })
    void aPathStaysInsideItsConnection(String path) {
        assertThatThrownBy(() -> job(into(path), "/lake")).hasMessageContaining("must stay inside");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{url: 'jdbc:h2:x'}", "{connection: db, url: 'jdbc:h2:x'}", "{connection: db, path: x}"})
    void aServersJobCannotSayWhereToConnect(String source) {
        assertThatThrownBy(() -> job(SIDES.replace("{connection: db}", source) + "tables: [{from: t}]", "/lake"))
                .hasMessageStartingWith("job.yaml:2: ");
    }

    @Test
    void aPathComesBeforeTheFormatOfALocalFolder() {
        assertThat(job(into("daily"), "/out?format=csv").destination().url()).isEqualTo("/out/daily?format=csv");
    }

    @Test
    void anyTextComesBackFromItsYaml() {
        List<String> pieces = List.of(
                "a",
                " ",
                "\n",
                "\r\n",
                "\t",
                "#",
                ": ",
                "'",
                "\"",
                "- ",
                "*",
                "null",
                "007",
                "true",
                "é",
                "😀",
                "\\",
                "{",
                "|",
                "~",
                "!",
                "\u0085",
                "\u2028",
                "${env:X}",
                "---",
                "<<");
        Random random = new Random(6);
        for (int round = 0; round < 2000; round++) {
            String text = random.ints(1 + random.nextInt(5), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());
            Map<String, Object> tree = Map.of(
                    "tables",
                    List.of(Map.of(
                            "query", text, "key", List.of(text), "columns", Map.of("c" + text, Map.of("as", text)))));

            assertThatCode(() -> assertThat(new JobText("job.yaml", YamlTree.toYaml(tree)).tree())
                            .isEqualTo(tree))
                    .as(YamlTree.toYaml(tree))
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void aliasesThatBlowUpAreRefused() {
        String laughs = "a0: &a0 [x, x]\n"
                + IntStream.range(1, 14)
                        .mapToObj(level ->
                                "a%d: &a%d [%s]\n".formatted(level, level, ("*a" + (level - 1) + " ,").repeat(9)))
                        .collect(joining());

        assertThatThrownBy(() -> new JobText("job.yaml", laughs)).hasMessageContaining("too large");
        assertThatThrownBy(() -> new JobText("job.yaml", "a: &a [*a]")).hasMessageContaining("nested too deeply");
    }

    @Test
    void allSqlIsFound() {
        assertThat(new JobText(
                                "job.yaml",
                                SIDES
                                        + "defaults: {where: a}\ntables: [{query: b, to: t}, {from: u, where: c, columns: {query: {skip: true}}}]")
                        .statements())
                .extracting(JobText.Statement::sql)
                .containsExactlyInAnyOrder("a", "b", "c");
        assertThat(new JobText(
                                "job.yaml",
                                SIDES + "tables: {query: d, to: t}\ntablesFrom: {side: Destination, query: e}")
                        .statements())
                .extracting(JobText.Statement::connection, JobText.Statement::sql)
                .containsExactlyInAnyOrder(tuple("db", "d"), tuple("lake", "e"));
    }
}
