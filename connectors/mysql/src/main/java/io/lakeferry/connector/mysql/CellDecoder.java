package io.lakeferry.connector.mysql;

import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.JdbcTypes;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decodes {@link RawCells} to just what a SELECT gives. */
final class CellDecoder {
    private static final Map<String, String> WIDE_CHARSETS =
            Map.of("ucs2", "UTF-16BE", "utf16", "UTF-16BE", "utf16le", "UTF-16LE", "utf32", "UTF-32BE");
    private static final int FIRST_YEAR = 1900;
    private static final int UUID_BYTES = 16;

    private CellDecoder() {}

    /** What the meaning of a column's bytes depends on, beyond its type. */
    static String encoding(MySqlLog.Declaration declared) {
        return declared.charset() != null
                ? (isUtf8(declared) ? "utf8" : declared.charset())
                : declared.type().contains("unsigned") ? "unsigned" : "";
    }

    private static boolean isUtf8(MySqlLog.Declaration declared) {
        return declared.charset() == null || declared.charset().matches("utf8\\w*|ascii");
    }

    private static @Nullable String charset(MySqlLog.Declaration declared) {
        return MySqlColumns.CHARSETS.getOrDefault(declared.charset(), WIDE_CHARSETS.get(declared.charset()));
    }

    /** A comment in a type marks an old or compressed form. */
    static boolean supports(SourceColumn column, MySqlLog.Declaration declared) {
        return !column.sourceType().matches("inet.")
                && (!declared.labels().isEmpty()
                        || (!declared.type().contains("/*") && (isUtf8(declared) || charset(declared) != null)));
    }

    static ChangeLog.Decoder of(SourceColumn column, MySqlLog.Declaration declared, FieldReader spelled) {
        return switch (declared.type().replaceFirst("(?s)\\W.*", "")) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> {
                boolean unsigned = declared.type().contains("unsigned");
                yield (value, sink) -> {
                    int unused = Long.SIZE - value.length * Byte.SIZE;
                    writeNumber(
                            column,
                            unsigned ? littleEndian(value) : littleEndian(value) << unused >> unused,
                            spelled,
                            sink);
                };
            }
            case "bit" ->
                (value, sink) -> writeNumber(column, PackedTimes.bigEndian(value, 0, value.length), spelled, sink);
            case "year" -> (value, sink) -> sink.writeLong(value[0] == 0 ? 0 : FIRST_YEAR + littleEndian(value));
            case "float" -> (value, sink) -> sink.writeFloat(Float.intBitsToFloat((int) littleEndian(value)));
            case "double" -> (value, sink) -> sink.writeDouble(Double.longBitsToDouble(littleEndian(value)));
            case "enum" ->
                (value, sink) -> JdbcTypes.writeText(
                        littleEndian(value) == 0 ? "" : declared.labels().get((int) littleEndian(value) - 1), sink);
            case "set" ->
                (value, sink) -> JdbcTypes.writeText(
                        BitSet.valueOf(value).stream()
                                .mapToObj(declared.labels()::get)
                                .collect(joining(",")),
                        sink);
            case "json" -> (value, sink) -> JdbcTypes.writeText(JsonText.of(value), sink);
            // The log leaves out the zeros that pad these.
            case "binary" ->
                (value, sink) -> sink.writeBytes(
                        Arrays.copyOf(value, column.declared().type().size()),
                        0,
                        column.declared().type().size());
            case "uuid" ->
                (value, sink) -> {
                    ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(value, UUID_BYTES));
                    JdbcTypes.writeText(new UUID(bytes.getLong(), bytes.getLong()).toString(), sink);
                };
            default ->
                isUtf8(declared)
                        ? (value, sink) -> spelled.write(value, 0, value.length, sink)
                        : text(Charset.forName(charset(declared)));
        };
    }

    private static void writeNumber(SourceColumn column, long value, FieldReader spelled, ColumnSink sink) {
        if (column.type() == Scalar.BOOLEAN) {
            spelled.writeFlag(value, sink);
        } else if (value < 0 && column.type() instanceof ColumnType.Decimal) {
            sink.writeUnscaled(new BigInteger(Long.toUnsignedString(value)));
        } else {
            sink.writeLong(value);
        }
    }

    /** MySQL's latin1 gives the five bytes that Windows leaves undefined their own codes. */
    private static ChangeLog.Decoder text(Charset charset) {
        boolean latin1 = charset.name().equals("windows-1252");
        return (value, sink) -> {
            char[] letters = new String(value, charset).toCharArray();
            for (int index = 0; latin1 && index < letters.length; index++) {
                letters[index] = letters[index] == '\uFFFD' ? (char) Byte.toUnsignedInt(value[index]) : letters[index];
            }
            JdbcTypes.writeText(new String(letters), sink);
        };
    }

    private static long littleEndian(byte[] bytes) {
        long value = 0;
        for (int index = bytes.length - 1; index >= 0; index--) {
            value = value << Byte.SIZE | Byte.toUnsignedLong(bytes[index]);
        }
        return value;
    }
}
