package io.lakeferry.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnMappingTest {
    private record Mapped(List<Column> columns, List<String> notes) {}

    private static Mapped map(WriteMode mode, List<Column> existing, String... names) {
        TableState state = new TableState(
                0,
                existing,
                0,
                null,
                false,
                " =",
                1,
                false,
                null,
                TableState.Outsiders.NOTHING,
                List.of(),
                null,
                null,
                null,
                null);
        ColumnMapping mapping = new ColumnMapping(state, TableSettings.fullCopy(mode, true));
        Stream.of(names).forEach(name -> mapping.addConstant(name, Scalar.INTEGER));
        return new Mapped(mapping.finish(), mapping.notes());
    }

    @Test
    void replacesForbiddenCharactersAndRefusesAClash() {
        Mapped mapping = map(WriteMode.OVERWRITE, List.of(), "a b=c");

        assertThat(mapping.columns()).extracting(Column::name).containsExactly("a_b_c");
        assertThat(mapping.notes()).containsExactly("column 'a b=c' is named a_b_c");
        assertThatThrownBy(() -> map(WriteMode.OVERWRITE, List.of(), "a b", "A_b"))
                .hasMessageContaining("would both be named");
    }

    @Test
    void anAppendFollowsTheTable() {
        Column id = new Column("ID", Scalar.INTEGER, false);

        Mapped mapping = map(WriteMode.APPEND, List.of(id, new Column("old", Scalar.STRING, true)), "new", "id");

        assertThat(mapping.columns()).containsExactly(new Column("new", Scalar.INTEGER, true), id);
        assertThat(mapping.notes()).hasSize(2);
        assertThatThrownBy(() -> map(WriteMode.APPEND, List.of(id), "other"))
                .hasMessageContaining("NOT NULL column ID");
        assertThatThrownBy(() -> map(WriteMode.APPEND, List.of(new Column("id", Scalar.DATE, true)), "id"))
                .hasMessageContaining("the source gives integer, but the destination has date");
    }
}
