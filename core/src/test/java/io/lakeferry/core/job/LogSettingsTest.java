package io.lakeferry.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogSettingsTest {
    @TempDir
    Path directory;

    private Job read(String destination, String rest) throws IOException {
        return JobFile.read(Files.writeString(
                directory.resolve("job.yaml"),
                "name: shop\nsource: {url: x}\ndestination: {url: '" + destination + "'}\n" + rest));
    }

    private String owner(String destination) throws IOException {
        return read(destination, "tables: [{from: a}]").log().owner();
    }

    @Test
    void aTableThatFollowsTheLogIsMirroredUnlessTheJobSaysOtherwise() throws IOException {
        Job job = read("lake", "tables: [{from: a, read: cdc}]");

        assertThat(job.tables().get(0).settings())
                .extracting(TableSettings::write, TableSettings::deleteMissing)
                .containsExactly(WriteMode.MERGE, true);
        assertThat(job.log())
                .isEqualTo(new LogSettings(owner("lake"), LogSettings.Method.LOG, "lakeferry", null, 10_000_000_000L));
        assertThat(read(
                                "lake",
                                "cdc: {method: changeTracking, publication: p, slot: s, maxRetainedLog: 5 mb}\ntables: [{from: a}]")
                        .log())
                .isEqualTo(new LogSettings(owner("lake"), LogSettings.Method.CHANGE_TRACKING, "p", "s", 5_000_000));
    }

    @Test
    void jobsOfOneNameShareASlotOnlyIfTheyShareTheirDestination() throws IOException {
        assertThat(owner("./lake/")).isEqualTo(owner(directory + "/lake")).isNotEqualTo(owner("lake2"));
        assertThat(owner("jdbc:sqlserver://db;databaseName=a;password=1"))
                .isEqualTo(owner("jdbc:sqlserver://db;password=2;databaseName=a"))
                .isNotEqualTo(owner("jdbc:sqlserver://db;databaseName=b"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        tables: [{from: a, read: cdc, write: overwrite}]   | would drop all the unchanged ones
        tables: [{from: a, read: cdc, where: id > 1}]      | cannot apply 'where'
        tables: [{query: select 1, to: a, read: cdc}]      | cannot follow a query
        tables: [{from: a, read: cdc, watermark: id}]      | watermark has no effect
        tables: [{from: a}]¶schedule: {continuous: true}   | no table has 'read: cdc'
        tables: [{from: a}]¶cdc: {slot: My-Slot}           | not a usable name
        tables: [{from: a}]¶cdc: {maxRetainedLog: 10}      | not a size
        """)
    void whatALogCannotDoIsRefusedWithItsLine(String rest, String message) {
        assertThatThrownBy(() -> read("lake", rest.replace('¶', '\n'))).hasMessageContainingAll("job.yaml:", message);
    }
}
