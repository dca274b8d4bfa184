package io.lakeferry.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnMappingTest {
    private static ColumnMapping map(WriteMode mode, List<Column> existing, String... names) {
        List<SourceColumn> source = Stream.of(names)
                .map(name -> new SourceColumn(name, "int", Scalar.INTEGER, false))
                .toList();
        return ColumnMapping.of(source, new TableState(0, existing, 0, null, false, " =", 1), mode);
    }

    @Test
    void replacesForbiddenCharactersAndRefusesAClash() {
        ColumnMapping mapping = map(WriteMode.OVERWRITE, List.of(), "a b=c");

        assertThat(mapping.columns()).extracting(Column::name).containsExactly("a_b_c");
        assertThat(mapping.notes()).containsExactly("column 'a b=c' is named a_b_c");
        assertThatThrownBy(() -> map(WriteMode.OVERWRITE, List.of(), "a b", "A_b"))
                .hasMessageContaining("would both be named");
    }

    @Test
    void anAppendFollowsTheTable() {
        Column id = new Column("ID", Scalar.INTEGER, false);

        ColumnMapping mapping = map(WriteMode.APPEND, List.of(id, new Column("old", Scalar.STRING, true)), "new", "id");

        assertThat(mapping.columns()).containsExactly(new Column("new", Scalar.INTEGER, true), id);
        assertThat(mapping.notes()).hasSize(2);
        assertThatThrownBy(() -> map(WriteMode.APPEND, List.of(id), "other"))
                .hasMessageContaining("NOT NULL column ID");
        assertThatThrownBy(() -> map(WriteMode.APPEND, List.of(new Column("id", Scalar.SHORT, true)), "id"))
                .hasMessageContaining("the source gives integer, but the destination has short");
    }
}
