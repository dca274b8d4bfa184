package io.lakeferry.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakeferry.contract.FolderJob;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.fixture.Postgres;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CSV and JSON Lines files as sources. */
class TextFilesIT {
    private FolderJob job;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        job = new FolderJob(directory);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,price,day\n1,\"Zoë, \"\"Z\"\"\",1234.5,2024-12-31\n2,\"two\nlines\",,2024-02-01\n",
                "\uFEFFid;name;price;day\r\n1;\"Zoë, \"\"Z\"\"\";1.234,5;31.12.2024\r\n\r\n2;\"two\nlines\";;01.02.2024\r\n;;;\r\n",
                "Sales, as exported\n\nid\tname\tprice\tday\n1\tZoë, \"Z\"\t1,234.5\t12/31/2024\n2\t\"two\nlines\"\t\t2/1/2024",
                "sep=|\rid|name|price|day|\r 1 |\"Zoë, \"\"Z\"\"\"|1234,5|31/12/2024|\r2|\"two\nlines\"|\"\"|01/02/2024|\r",
                "Sales,,,\n,,,\n id ,name,price,day\n1,\"Zoë, \"\"Z\"\"\",1.2345e3,\"Dec 31, 2024\"\n2,\"two\nlines\",,01-FEB-2024\n"
            })
    void aFileAsPeopleSaveItGivesTheSameTable(String content) throws IOException {
        job.file("sales.csv", content).run();

        assertThat(job.columns()).isEqualTo("id long, name string, price decimal(13,1), day date");
        assertThat(job.rows()).containsExactly("1|Zoë, \"Z\"|1234.5|2024-12-31", "2|two\nlines|<null>|2024-02-01");
        assertThat(job.notes().contains("title")).isEqualTo(content.startsWith("Sales"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            007 | 8 | string | 007 | 8
            +4930123 | 8 | string | +4930123 | 8
            9007199254740993 | -9223372036854775808 | long | 9007199254740993 | -9223372036854775808
            12345678901234567890 | 1 | string | 12345678901234567890 | 1
            12E3 | 1 | string | 12E3 | 1
            192.168.100.200 | 10.100.100.100 | string | 192.168.100.200 | 10.100.100.100
            0.1 | 123456789012345678.25 | decimal(20,2) | 0.10 | 123456789012345678.25
            1.234 | 1,5 | decimal(13,1) | 1234.0 | 1.5
            1.5 | 1,5 | string | 1.5 | 1,5
            −1 234,5 | 12 345 | decimal(13,1) | -1234.5 | 12345.0
            555 123 456 | 1 | string | 555 123 456 | 1
            TRUE | false | boolean | true | false
            13/01/2024 | 01/13/2024 | string | 13/01/2024 | 01/13/2024
            2023-02-29 | 2024-02-29 | string | 2023-02-29 | 2024-02-29
            1/13/2024 12:05 AM | 2024-01-02 | timestamp | 2024-01-13T00:05:00Z | 2024-01-02T00:00:00Z
            2024-01-01T10:00:00.5+02:00 | 2024-01-01 10:00Z | timestamp | 2024-01-01T08:00:00.500Z | 2024-01-01T10:00:00Z
            2024-01-01T10:00:00Z | 2024-01-01T10:00:00 | string | 2024-01-01T10:00:00Z | 2024-01-01T10:00:00
            2024-01-01 10:00:00.1234567 | 2024-01-01 | string | 2024-01-01 10:00:00.1234567 | 2024-01-01
            """)
    void anInferredTypeChangesNoValue(String first, String second, String type, String firstValue, String secondValue)
            throws IOException {
        job.file("a.csv", "n;value\n1;" + first + "\n2;" + second).run();

        assertThat(job.columns()).isEqualTo("n long, value " + type);
        assertThat(job.rows()).containsExactly("1|" + firstValue, "2|" + secondValue);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a;b~x;01/02/2024 9:30 | a.csv:2, column b: the file does not tell whether the day or the month | dateFormat: M/d/yyyy | x,2024-01-02T09:30:00Z
            a;b~x;1.234           | a.csv:2, column b: the file does not tell whether its decimal sign     | decimal: ','         | x,1234
            a,b;c~x,y;3           | its delimiter could be ',' or ';'                                      | delimiter: ';'       | x,y,3
            x,1                   | a.csv:1: the first row has numbers or dates                            | header: false        | x,1
            a,b~"x"y,1            | a.csv:2: text follows a field's closing quote                          | quote: '^'           | "x"y,1
            a,b~~"x,1             | a.csv:3: a quote in this row is not closed                             | quote: '^'           | "x,1
            from,to,by~a,b~x,1    | a.csv:2: the row has 2 fields, but the table has 3                     | skipLines: 1         | x,1
            """)
    void whatIsAmbiguousIsAskedAbout(String content, String message, String setting, String row) throws IOException {
        assertThat(job.file("a.csv", content.replace('~', '\n')).refusal()).contains(message);

        job.entry("path: a.csv, " + setting).run();

        assertThat(job.rows().stream().map(found -> found.replace('|', ','))).containsExactly(row);
    }

    @Test
    void aSpaceAfterEachDelimiterIsNoPartOfAValue() throws IOException {
        job.file("a.csv", "id, name, note\n1, Ann, \n2, \"Lee, B\",  x").run();

        assertThat(job.rows()).containsExactly("1|Ann|<null>", "2|Lee, B| x");
    }

    @Test
    void theRunSaysWhyAColumnOfNumbersStaysText() throws IOException {
        job.file("a.csv", "id,amount,name\n1,N/A,a\n2,5,b\nTotal,5,").run();

        assertThat(job.columns()).isEqualTo("id string, amount string, name string");
        assertThat(job.notes())
                .contains("column id stays text", "a.csv:4", "column amount stays text", "'nullText'")
                .doesNotContain("column name");
    }

    @Test
    void anotherEncodingMustBeNamed() throws IOException {
        for (String encoding : List.of("windows-1252", "UTF-16")) {
            job.file("a.csv", "a,b\ngröße,1".getBytes(Charset.forName(encoding)));
            assertThat(job.entry("path: a.csv").refusal()).contains("a.csv is not UTF-8 text", "'encoding'");

            job.entry("path: a.csv, encoding: " + encoding).run();
            assertThat(job.rows()).containsExactly("größe|1");
        }
    }

    @Test
    void badRowsFailTheTableOrGoToOneOfTheirOwn() throws IOException {
        job.file("a.csv", "id,amount\n1,5\n2,five\n3,\"a\nb\",c\nid,amount\n4,NULL\n5,300\n");
        String entry = "path: a.csv, nullText: ['NULL'], columns: {amount: {type: byte}}";
        assertThat(job.entry(entry).refusal()).startsWith("a.csv:4: the row has 3 fields, but the table has 2");

        job.entry(entry + ", badRowsTo: rejected").run();

        assertThat(job.rows()).containsExactly("1|5", "4|<null>");
        assertThat(job.rows(1))
                .containsExactly(
                        "a.csv|3|column amount: the value does not fit the type byte|2,five",
                        "a.csv|4|the row has 3 fields, but the table has 2|3,\"a\nb\",c",
                        "a.csv|6|the row repeats the header|id,amount",
                        "a.csv|8|column amount: the value does not fit the type byte|5,300");
        assertThat(job.file("a.csv", "id,amount\n1,5\n2,five\n").entry(entry).refusal())
                .startsWith("a.csv:3, column amount: the value does not fit");
    }

    @Test
    void jsonLinesKeepTheirTypesAndTheirNestedText() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(zipped)) {
            output.write("{\"late\": true, \"ID\": 2, \"price\": 1e-2, \"code\": \"\"}".getBytes(UTF_8));
        }
        job.file(
                        "a.jsonl",
                        "\uFEFF{\"id\": 9007199254740993, \"code\": \"12\", \"price\": 1.250, \"tags\": [1, {\"a\": \"é\"}], \"at\": \"2024-01-01T10:00:00Z\"}\r\n\r\n")
                .file("b.jsonl.gz", zipped.toByteArray())
                .run();

        assertThat(job.columns())
                .isEqualTo("id long, code string, price decimal(15,3), tags string, at timestamp, late boolean");
        assertThat(job.rows())
                .containsExactly(
                        "2||0.010|<null>|<null>|true",
                        "9007199254740993|12|1.250|[1, {\"a\": \"é\"}]|2024-01-01T10:00:00Z|<null>");
        assertThat(job.file("c.jsonl", "{\"id\": 3}\n{\"id\": 4").refusal())
                .startsWith("c.jsonl:2: the line is not one whole JSON object");
        assertThat(job.file("c.jsonl", "[{\"id\": 3}]").refusal()).contains("is a JSON document");
        assertThat(job.file("c.jsonl", "")
                        .file("b.jsonl.gz", Arrays.copyOf(zipped.toByteArray(), 20))
                        .refusal())
                .contains("not a whole gzip file");
    }

    @Test
    void aLargeFileIsCutBetweenRowsAndTypedByAllOfThem() throws IOException {
        String text = "\"é😀 \"\"quoted\"\"\r\n9,x,9\r\n" + "x".repeat(300) + "\"";
        StringBuilder content = new StringBuilder("\uFEFFid,text,size\r\n");
        IntStream.range(0, 60_000)
                .forEach(id -> content.append(id).append(',').append(text).append(",5\" pipe\r\n"));
        job.file("a.csv", content + "0.5,last,\r\n");

        assertThat(job.stage(() -> {}).splits()).hasSize(2);
        assertThat(job.run()).isEqualTo(60_001);
        assertThat(job.columns()).isEqualTo("id decimal(13,1), text string, size string");
        assertThat(job.entry("path: a.csv, columns: {id: {type: long}}").refusal())
                .startsWith("a.csv:180002, column id");
    }

    @Test
    void newFilesArriveOnceWhateverTheirTime() throws IOException {
        job.entry("path: '**/*.csv', read: newFiles");
        assertThat(job.run()).isZero();
        assertThat(job.file("header.csv", "id,code,on").run()).isZero();
        job.file("day=1/a.csv", "id,code,on\n1,A7,13/01/2024")
                .file("day=1/_next.csv", "x")
                .file("notes.md", "x")
                .run();
        Files.setLastModifiedTime(
                job.file("day=2/B.CSV", "on,CODE,id\n01/02/2024,1.50,2.5")
                        .inbox()
                        .resolve("day=2/B.CSV"),
                FileTime.fromMillis(0));

        assertThat(job.run()).isEqualTo(1);
        assertThat(job.stage(() -> {}).splits()).isEmpty();
        assertThat(job.rows()).containsExactly("1.0|A7|2024-01-13|1", "2.5|1.50|2024-02-01|2");
        assertThat(job.verify()).isEmpty();

        Path away = Files.move(job.inbox().resolve("day=1/a.csv"), job.inbox().resolveSibling("away"));
        job.file("c.csv", "id\n3").run();
        Files.move(away, job.inbox().resolve("day=1/a.csv"));
        assertThat(job.run()).as("a file that comes back").isZero();

        assertThat(job.file("c.csv", "id\n3\n4").refusal()).contains("c.csv has changed since it was copied");
        assertThatThrownBy(() -> job.reset(Reset.KEEP_ROWS)).hasMessageContaining("would double");
        job.reset(Reset.KEEP_POSITION);
        assertThat(job.run()).isZero();
        assertThat(job.file("c.csv", "id\n3\n4\n5").refusal()).contains("has changed");
        assertThat(job.entry("path: '*.csv', read: newFiles").refusal())
                .contains("not the one that the table was copied with");
        job.reset(Reset.REPLACE);
        assertThat(job.run()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void filesAreMergedInTheOrderOfTheirNames(boolean intoDatabase) throws IOException {
        job.to(intoDatabase ? Postgres.newDatabase().yaml() : "{url: lake}")
                .entry("path: ., read: newFiles, write: merge, key: id, fileColumn: file")
                .file("1.csv", "id,name\n1,a\n2,b")
                .file("2.csv", "id,name\n2,c")
                .run();
        assertThat(job.rows()).containsExactly("1|a|1.csv", "2|c|2.csv");

        job.file("2.csv", "id,name\n2,d\n3,e").run();

        assertThat(job.rows()).containsExactly("1|a|1.csv", "2|d|2.csv", "3|e|2.csv");
    }

    @Test
    void aDatabaseRemembersItsFilesAndKeepsItsTextAsTyped() throws IOException {
        Postgres database = Postgres.newDatabase();
        database.execute("CREATE TABLE target (id integer, code varchar(5))");
        job.to(database.yaml())
                .entry("path: ., read: newFiles")
                .file("a.csv", "id,code\n1,1.5\n2,1.25")
                .run();
        job.file("b.csv", "id,code\n3,x").run();

        assertThat(job.run()).isZero();
        assertThat(database.rows("TABLE target")).containsExactly("1 1.5", "2 1.25", "3 x");
        assertThat(job.file("c.csv", "id,code\n4,too long").refusal()).startsWith("c.csv:2, column code");
    }

    @Test
    void aFileThatChangesMeanwhileStartsTheTableOver() throws IOException {
        Path file = job.file("a.csv", "id\n1").inbox().resolve("a.csv");

        assertThat(catchThrowableOfType(
                                LakeferryException.class,
                                () -> job.stage(() -> file.toFile().setLastModified(0)))
                        .problem()
                        .code())
                .isEqualTo(ErrorCode.SNAPSHOT_LOST);
    }

    @Test
    void whatCannotBeReadSafelyIsRefused() throws IOException {
        assertThat(job.refusal()).contains("selects no file");
        Path secret = Files.writeString(job.inbox().resolveSibling("secret.csv"), "a\nb");
        Path link = Files.createSymbolicLink(job.inbox().resolve("link.csv"), secret);
        assertThat(job.refusal()).contains("lies outside");
        Files.delete(link);
        for (String path : List.of("../secret.csv", secret.toString())) {
            assertThat(job.entry("path: " + path).refusal()).contains("does not lie below");
        }
        assertThat(job.file("a.csv", "id\n1")
                        .entry("path: a.csv, where: id > 1")
                        .refusal())
                .contains("needs a database");
        assertThat(job.entry("from: a, delimiter: ';'").refusal()).contains("applies only to files");
        assertThat(job.entry("path: a.csv, dateFormat: DD/mm/YYYY").refusal()).contains("not a pattern of a date");
        assertThat(job.entry("path: '**/*.csv'")
                        .to("{url: 'inbox/out?format=csv'}")
                        .refusal())
                .contains("its own destination");
        assertThat(job.from(Postgres.newDatabase().yaml()).refusal()).contains("need a folder as the source");
    }
}
