package io.lakeferry.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.core.Json;
import io.lakeferry.core.type.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableListTest {
    @TempDir
    Path directory;

    private Job read(String keys) throws IOException {
        return JobFile.read(Files.writeString(
                directory.resolve("job.yaml"), "name: j\nsource: {url: a}\ndestination: {url: b}\n" + keys));
    }

    private TableEntry.Named entry(String defaults, TableList.Row row) throws IOException {
        TableList list = read(defaults + "\ntablesFrom: {side: Source, table: dbo.Metadata}")
                .tablesFrom();
        return (TableEntry.Named) Json.parse(Json.toText(list), TableList.class)
                .entries(List.of(Json.parse(Json.toText(row), TableList.Row.class)))
                .get(0);
    }

    @Test
    void aRowsSettingsGoOverTheDefaultsThatItsModesUse() throws IOException {
        String defaults = "defaults:\n  watermark: '007' # a name\n  lookback: 2h\n  audit: {note: {value: 'null'}}";

        TableSettings full = entry(defaults, new TableList.Row("Id 1", null, "t", null, null, Map.of()))
                .settings();
        TableSettings merged = entry(
                        defaults,
                        new TableList.Row(
                                "Id 1",
                                null,
                                "t",
                                null,
                                null,
                                Map.of("read", "Watermark", "write", "MERGE", "key", "a, b c")))
                .settings();

        assertThat(full.watermark()).isNull();
        assertThat(full.columns().audit()).containsExactly(new AuditColumn("note", null, "null"));
        assertThat(merged.watermark()).isEqualTo(new WatermarkSettings("007", Duration.ofHours(2), null));
        assertThat(merged.key()).containsExactly("a", "b c");
    }

    @Test
    void noSignInANameMeansAnything() throws IOException {
        TableEntry.Named entry = entry("", new TableList.Row("Id 1", "a.b", "*", null, "\"x\"", Map.of()));

        assertThat(entry.from().matches(new TableName("A.B", "*"))).isTrue();
        assertThat(entry.from().matches(new TableName("a.b", "other"))).isFalse();
        assertThat(entry.to()).isEqualTo(new TableName("a.b", "\"x\""));
    }

    @Test
    void aBadRowIsNamed() {
        assertThatThrownBy(() -> entry("", new TableList.Row("Id 9", null, "t", null, null, Map.of("write", "upsert"))))
                .hasMessageContainingAll("job.yaml:5, tablesFrom, Id 9", "'upsert' is not a value of write");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tablesFrom: {table: t}                            | has no side
            tablesFrom: {side: source}                        | exactly one table or query
            tablesFrom: {side: source, table: t*}             | exactly one table or query
            tablesFrom: {side: source, table: t};tables: [a]  | both tables and tablesFrom
            tables: [{from: t}];parallelTables: 0             | from 1 to 256
            """)
    void badKeysAreRefused(String keys, String message) {
        assertThatThrownBy(() -> read(keys.replace(';', '\n'))).hasMessageContaining(message);
    }
}
