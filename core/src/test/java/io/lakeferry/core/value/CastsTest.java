package io.lakeferry.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CastsTest {
    private static String cast(String from, String text, String to) {
        ColumnType source = ColumnType.parse(from);
        ColumnType target = ColumnType.parse(to);
        List<Object> arrived = new ArrayList<>();
        ColumnSink sink = Casts.of(source, target, new ValueSink(target, arrived::add));
        Object value = ValueText.parse(source, text);
        if (value instanceof BigDecimal decimal && decimal.precision() < 19) {
            sink.writeLong(decimal.unscaledValue().longValueExact());
        } else {
            JavaValues.writer(source, value).accept(sink);
        }
        return ValueText.of(target, arrived.get(0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long          | -128                        | byte          | -128
            long          | 2147483647                  | integer       | 2147483647
            long          | -9223372036854775808        | decimal(21,2) | -9223372036854775808.00
            integer       | 99                          | decimal(4,2)  | 99.00
            decimal(6,2)  | 300.00                      | short         | 300
            decimal(6,2)  | 1.10                        | decimal(2,1)  | 1.1
            decimal(6,2)  | 0.10                        | double        | 0.1
            double        | 0.1                         | decimal(3,2)  | 0.10
            double        | 0.1                         | float         | 0.1
            double        | NaN                         | float         | NaN
            integer       | 1                           | boolean       | true
            date          | 0001-01-01                  | timestamp     | 0001-01-01T00:00:00.000000Z
            timestamp_ntz | 1969-12-31 00:00            | date          | 1969-12-31
            timestamp_ntz | 2024-01-01 08:00:00.5       | string        | 2024-01-01T08:00:00.500000
            string        | 2024-01-01 08:00:00+05:30   | timestamp     | 2024-01-01T02:30:00.000000Z
            string        | 1.50                        | decimal(2,1)  | 1.5
            string        | é                           | binary        | \\xc3a9
            """)
    void aValueThatFitsArrives(String from, String text, String to, String expected) {
        assertThat(cast(from, text, to)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long          | 128                           | byte
            long          | 2147483648                    | integer
            integer       | 100                           | decimal(4,2)
            decimal(6,2)  | 1.01                          | long
            decimal(6,2)  | 1.01                          | decimal(6,1)
            double        | 1e39                          | float
            double        | NaN                           | decimal(38,0)
            double        | 1e19                          | long
            integer       | 2                             | boolean
            timestamp     | 2024-01-01 00:00:00.000001    | date
            string        | 2024-01-01 00:00:00.0000001   | timestamp
            string        | 2023-02-29                    | date
            string        | 1,5                           | double
            string        | 1e999999999                   | long
            """)
    void aValueThatWouldBeCutFails(String from, String text, String to) {
        assertThatThrownBy(() -> cast(from, text, to))
                .isInstanceOf(ValueException.class)
                .hasMessageContaining("does not fit the type " + to);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            short          | integer        | true
            integer        | short          | false
            integer        | double         | true
            long           | double         | false
            long           | decimal(19,0)  | true
            decimal(18,0)  | long           | true
            decimal(19,0)  | long           | false
            decimal(6,2)   | decimal(7,3)   | true
            decimal(6,2)   | decimal(6,3)   | false
            date           | timestamp      | true
            integer        | string         | false
            array<float>   | array<double>  | true
            """)
    void aTypeWidensOnlyToOneThatHoldsAllItsValues(String from, String to, boolean widens) {
        assertThat(Casts.widens(ColumnType.parse(from), ColumnType.parse(to))).isEqualTo(widens);
    }
}
