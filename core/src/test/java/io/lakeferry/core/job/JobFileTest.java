package io.lakeferry.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.type.TableName;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileTest {
    private static final String HEAD = """
            name: shop
            source:
              url: jdbc:postgresql://db/shop
              password: 007
            destination:
              url: ./lake
            """;

    @TempDir
    Path directory;

    private Job read(String text, Charset charset) throws IOException {
        return JobFile.read(Files.writeString(directory.resolve("job.yaml"), text, charset));
    }

    @Test
    void appliesDefaultsAndKeepsScalarsAsTyped() throws IOException {
        Job job = read(HEAD + """
                defaults: {write: Append}
                tables:
                  - from: public.*
                    exclude: public.audit_*
                    to: bronze.*
                  - {from: 'public."a.b"', write: overwrite}
                  - query: select 1
                    to: one
                """, UTF_8);

        TableSettings append = TableSettings.fullCopy(WriteMode.APPEND, true);
        String file = directory.resolve("job.yaml").toString();
        assertThat(job.source().password()).isEqualTo("007");
        assertThat(job.destination().baseDirectory()).isEqualTo(directory.toString());
        assertThat(job.tables())
                .containsExactly(
                        new TableEntry.Wildcard(
                                file + ":9", pattern("public.*"), List.of(pattern("public.audit_*")), "bronze", append),
                        new TableEntry.Named(
                                file + ":12",
                                pattern("public.\"a.b\""),
                                null,
                                TableSettings.fullCopy(WriteMode.OVERWRITE, true)),
                        new TableEntry.Query(file + ":13", "select 1", new TableName(null, "one"), append));
    }

    @Test
    void aDefaultAppliesOnlyWhereTheModeUsesIt() throws IOException {
        Job job = read(HEAD + """
                defaults: {read: watermark, watermark: changed, lookback: 2d, deletionVectors: yes}
                tables: [{from: a}, {from: b, read: full}, {from: c, write: merge}]
                """, UTF_8);

        WatermarkSettings watermark = new WatermarkSettings("changed", Duration.ofDays(2), null);
        assertThat(job.tables())
                .extracting(entry -> ((TableEntry.Named) entry).settings())
                .extracting(
                        TableSettings::write,
                        TableSettings::watermark,
                        settings -> settings.storage().deletionVectors())
                .containsExactly(
                        tuple(WriteMode.APPEND, watermark, false),
                        tuple(WriteMode.OVERWRITE, null, false),
                        tuple(WriteMode.MERGE, watermark, true));
    }

    private static NamePattern pattern(String text) {
        return NamePattern.parse(text).orElseThrow();
    }

    @Test
    void readsFilesAsWindowsSavesThem() throws IOException {
        String clean = HEAD + "tables:\n  - from: größe\n";
        Job expected = read(clean, UTF_8);

        assertThat(read("\uFEFF" + clean.replace("\n", "\r\n"), UTF_8)).isEqualTo(expected);
        assertThat(read("\uFEFF" + clean, StandardCharsets.UTF_16LE)).isEqualTo(expected);
        assertThatThrownBy(() -> read(clean, StandardCharsets.ISO_8859_1)).hasMessageContaining("not UTF-8");
    }

    @Test
    void readsJsonIndentedWithTabs() throws IOException {
        Job job = read(
                "{\n\t\"name\": \"shop\",\n\t\"source\": {\n\t\t\"url\": \"jdbc:h2:mem:\"\n\t},\n\t\"destination\": {\"url\": \"lake\"},\n\t\"tables\": [\n\t\t{\"from\": \"a\"}\n\t]\n}",
                UTF_8);

        assertThat(job.tables()).singleElement().isInstanceOf(TableEntry.Named.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            tables: [{form: a}]                      | unknown key 'form'
            tables: [{from: a, write: upsert}]       | 'upsert' is not a value of write
            tables: [{from: a, from: b}]             | from is given twice
            tables: [{from: a, query: b}]            | exactly one of from and query
            tables: [{query: select 1}]              | has no to
            tables: [{from: a.b.c}]                  | is not a table name
            tables: [{from: a, exclude: [b]}]        | only to a wildcard
            tables: [{from: a.*, to: b}]             | a wildcard cannot go to one table
            tables: [{from: a, to: null}]            | to has no value
            tables: [{from: [a]}]                    | must be a single value
            tables: [a]                              | 'key: value' lines
            tables: []                               | lists 0 tables
            tables: [{from: a, read: watermark}]     | needs a column
            tables: [{from: a, watermark: b}]        | watermark has no effect
            tables: [{from: a, key: b}]              | key has no effect
            tables: [{from: a, write: merge, deleteFlag: gone}]                      | deleteFlag has no effect
            tables: [{from: a, read: watermark, watermark: b, key: c}]               | no write mode
            tables: [{from: a, read: watermark, watermark: b, write: overwrite}]     | would drop all the unchanged
            tables: [{from: a, read: watermark, watermark: b, lookback: 1 month}]    | is not a length of time
            tables: [{from: a, read: watermark, watermark: b, write: merge, deleteMissing: true}] | deleteMissing has no effect
            tables: [{from: a, columns: {b: {type: decimal(10,2)}}}]                 | unknown key '2)'
            tables: [{from: a, columns: {b: {type: "decimal(39,0)"}}}]               | is not a type
            tables: [{from: a, columns: {b: {as: c, skip: true}}}]                   | both skips and changes
            tables: [{from: a, columns: []}]         | columns has no value
            tables: [{from: a, audit: {b: today}}]   | 'today' is not a value of b
            tables: [{from: *.a}]                    | not valid YAML
            """)
    void refusesWithTheLine(String tables, String cause) {
        LakeferryException refusal = catchThrowableOfType(LakeferryException.class, () -> read(HEAD + tables, UTF_8));

        assertThat(refusal.problem().place()).endsWith("job.yaml:7");
        assertThat(refusal.problem().cause()).contains(cause);
        assertThat(refusal.problem().code()).isEqualTo(ErrorCode.INVALID_JOB);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password: *hunter2",
                "password: \"hunter2",
                "password: @hunter2",
                "password:hunter2",
                "password: hunter2: x",
                "password: !hunter2",
                "password: &hunter2",
                "password: !hunter2 x"
            })
    void aMistypedPasswordIsRefusedAndNotRepeated(String line) {
        assertThatThrownBy(() -> read(HEAD.replace("password: 007", line) + "tables: [{from: a}]", UTF_8))
                .isInstanceOf(LakeferryException.class)
                .hasMessageNotContaining("hunter2");
    }
}
