package io.lakeferry.connector.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.connector.jdbc.RowAccess;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.value.ValueSink;
import java.lang.reflect.Proxy;
import java.nio.charset.Charset;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Babelfish cannot store such text, so a result set here decodes the server's bytes just as the driver does. */
class ExactTextTest {
    private static ResultSet row(String type, String charset, String hexadecimal) {
        byte[] sent = HexFormat.of().parseHex(hexadecimal);
        return (ResultSet) Proxy.newProxyInstance(
                ExactTextTest.class.getClassLoader(),
                new Class<?>[] {ResultSet.class, ResultSetMetaData.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "getMetaData" -> proxy;
                    case "getColumnTypeName" -> type;
                    case "getBytes" -> sent.clone();
                    default -> new String(sent, Charset.forName(charset));
                });
    }

    @ParameterizedTest
    @CsvSource({
        "ntext, UTF-16LE, 610000d8",
        "nvarchar, UTF-16LE, fdff00dc",
        "varchar, windows-1252, 6181",
        "varchar, UTF-8, efbfbdc3"
    })
    void whatTheDriverWouldReplaceIsRefusedInAReadAndInALog(String type, String charset, String sent)
            throws SQLException {
        SqlServerTypes.Mapped mapped = SqlServerTypes.of(type, 9, 0, null);
        SourceColumn column = SourceColumn.of("value", type, mapped.type(), SqlColumn.nullable(mapped.declared()));
        RowAccess.Reader reader = new SqlServerAccess(new SqlServerDialect()).reader(column);

        assertThatThrownBy(() -> reader.copy(row(type, charset, sent), 1, new ValueSink(Scalar.STRING, value -> {})))
                .isInstanceOf(ValueException.class);
        assertThat(LogValues.read(row(type, charset, sent), 1, column)).isSameAs(Change.UNREADABLE);
    }

    @ParameterizedTest
    @CsvSource({"ntext, UTF-16LE, 6100fdff", "varchar, UTF-8, 61efbfbd"})
    void aReplacementCharacterThatTheServerHasIsExact(String type, String charset, String sent) throws SQLException {
        assertThat(ExactText.isExact(row(type, charset, sent), 1, "a" + ExactText.REPLACEMENT))
                .isTrue();
    }
}
