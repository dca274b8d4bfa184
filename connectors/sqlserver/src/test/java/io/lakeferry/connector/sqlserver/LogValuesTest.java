package io.lakeferry.connector.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.debezium.config.CommonConnectorConfig;
import io.debezium.config.Configuration;
import io.debezium.connector.sqlserver.SqlServerConnectorConfig;
import io.debezium.connector.sqlserver.SqlServerValueConverters;
import io.debezium.jdbc.JdbcValueConverters;
import io.debezium.jdbc.TemporalPrecisionMode;
import io.debezium.relational.Column;
import io.debezium.relational.CustomConverterRegistry;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.debezium.relational.TableSchemaBuilder;
import io.debezium.spi.converter.ConvertedField;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.topic.TopicNamingStrategy;
import io.lakeferry.connector.debezium.RecordReader;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.TableName;
import io.lakeferry.core.value.Casts;
import io.lakeferry.core.value.ValueSink;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import microsoft.sql.DateTimeOffset;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The driver's object for each type, through the change event that Debezium's own builder makes of it, to the value that arrives. */
class LogValuesTest {
    private static final Schema SOURCE = SchemaBuilder.struct()
            .field("schema", Schema.STRING_SCHEMA)
            .field("table", Schema.STRING_SCHEMA)
            .build();

    static Stream<Arguments> values() {
        return Stream.of(
                arguments("bit", 1, 0, true, "true"),
                arguments("tinyint", 3, 0, (short) 255, "255"),
                arguments("smallint", 5, 0, Short.MIN_VALUE, "-32768"),
                arguments("int", 10, 0, Integer.MAX_VALUE, "2147483647"),
                arguments("bigint", 19, 0, Long.MIN_VALUE, "-9223372036854775808"),
                arguments("real", 7, 0, 0.1f, "0.1"),
                arguments("float", 15, 0, 0.30000000000000004, "0.30000000000000004"),
                arguments("money", 19, 4, new BigDecimal("922337203685477.5807"), "922337203685477.5807"),
                arguments("smallmoney", 10, 4, new BigDecimal("-214748.3648"), "-214748.3648"),
                arguments("numeric", 4, 0, new BigDecimal("2013"), "2013"),
                arguments("decimal", 38, 10, new BigDecimal("-1E-10"), "-0.0000000001"),
                arguments("char", 3, 0, "a  ", "a  "),
                arguments("nchar", 2, 0, "ö ", "ö "),
                arguments("varchar", 9, 0, "", ""),
                arguments("nvarchar", 9, 0, "größe 😀", "größe 😀"),
                arguments("text", 0, 0, "__debezium_unavailable_value", "__debezium_unavailable_value"),
                arguments("ntext", 0, 0, SqlServerValueConverters.UNAVAILABLE_VALUE, "NULL"),
                arguments("xml", 0, 0, "<a>ö</a>", "<a>ö</a>"),
                arguments("json", 0, 0, "{\"a\":1}", "{\"a\":1}"),
                arguments(
                        "uniqueidentifier",
                        36,
                        0,
                        "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11",
                        "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"),
                arguments("binary", 2, 0, new byte[] {0, -1}, "\\x00ff"),
                arguments("varbinary", 0, 0, new byte[0], "\\x"),
                arguments("image", 0, 0, new byte[] {1}, "\\x01"),
                arguments("rowversion", 8, 0, new byte[] {0, 0, 0, 0, 0, 0, 7, -47}, "\\x00000000000007d1"),
                arguments("date", 10, 0, java.sql.Date.valueOf("0001-01-01"), "0001-01-01"),
                arguments(
                        "smalldatetime", 16, 0, Timestamp.valueOf("2079-06-06 23:59:00"), "2079-06-06T23:59:00.000000"),
                arguments(
                        "datetime", 23, 3, Timestamp.valueOf("1753-01-01 00:00:00.003"), "1753-01-01T00:00:00.003000"),
                arguments(
                        "datetime2",
                        27,
                        7,
                        Timestamp.valueOf("9999-12-31 23:59:59.9999999"),
                        "9999-12-31T23:59:59.9999999"),
                arguments(
                        "datetimeoffset",
                        34,
                        7,
                        DateTimeOffset.valueOf(OffsetDateTime.parse("2024-06-01T12:00:00.0000001+05:45")),
                        "2024-06-01T12:00:00.0000001+05:45"),
                arguments("time", 16, 7, Timestamp.valueOf("1970-01-01 23:59:59.9999999"), "23:59:59.9999999"),
                arguments("int", 10, 0, null, "NULL"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueArrivesWithAllItsDigits(String type, int precision, int scale, Object fromDriver, String expected) {
        SqlServerTypes.Mapped mapped = SqlServerTypes.of(type, precision, scale, null);
        SourceColumn column = SourceColumn.of("value", type, mapped.type(), SqlColumn.nullable(mapped.declared()));
        byte[] logged = throughDebezium(type, fromDriver);
        List<Object> arrived = new ArrayList<>();

        if (logged != null) {
            LogValues.decoders(new TableRead(new Relation.Query(""), List.of(column), null, null))
                    .get(0)
                    .decode(logged, Casts.of(mapped.type(), Scalar.STRING, new ValueSink(Scalar.STRING, arrived::add)));
        }

        assertThat(logged == null ? List.of("NULL") : arrived).containsExactly(expected);
    }

    @Test
    void whatTheDriverMayHaveChangedIsNotTaken() {
        assertThat(throughDebezium("date", java.sql.Date.valueOf("1582-10-10"))).isSameAs(Change.UNREADABLE);
    }

    @SuppressWarnings("unchecked")
    private static byte[] throughDebezium(String type, Object value) {
        SqlServerConnectorConfig settings = new SqlServerConnectorConfig(
                Configuration.from(Map.of("topic.prefix", "test", "database.names", "shop")));
        CustomConverter<SchemaBuilder, ConvertedField> converter =
                (CustomConverter<SchemaBuilder, ConvertedField>) (CustomConverter<?, ?>) new LogValues();
        TopicNamingStrategy<TableId> topics =
                settings.getTopicNamingStrategy(CommonConnectorConfig.TOPIC_NAMING_STRATEGY, true);
        TableSchema schema = new TableSchemaBuilder(
                        new SqlServerValueConverters(
                                JdbcValueConverters.DecimalMode.PRECISE,
                                TemporalPrecisionMode.ADAPTIVE,
                                settings.binaryHandlingMode(),
                                settings.getUnavailableValuePlaceholder()),
                        null,
                        settings.schemaNameAdjuster(),
                        new CustomConverterRegistry(List.of(converter)),
                        SOURCE,
                        settings.getFieldNamer(),
                        true,
                        CommonConnectorConfig.EventConvertingFailureHandlingMode.FAIL)
                .create(
                        topics,
                        Table.editor()
                                .tableId(new TableId("shop", "dbo", "t"))
                                .addColumn(Column.editor()
                                        .name("value")
                                        .type(type)
                                        .defaultValueExpression("7")
                                        .create())
                                .create(),
                        null,
                        null,
                        null);
        Struct event = schema.getEnvelopeSchema()
                .create(
                        schema.valueFromColumnData(new Object[] {value}),
                        new Struct(SOURCE).put("schema", "dbo").put("table", "t"),
                        Instant.EPOCH);
        List<Change> changes = new ArrayList<>();
        new RecordReader(null) {
            @Override
            protected void onChange(TableName table, Change change, Struct envelope) {
                changes.add(change);
            }
        }.accept(new SourceRecord(Map.of(), Map.of(), "topic", event.schema(), event));
        return changes.get(0).after()[0];
    }
}
