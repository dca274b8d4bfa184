package io.lakeferry.core.source;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.job.ColumnSettings;
import io.lakeferry.core.job.FileSettings;
import io.lakeferry.core.job.PathPattern;
import io.lakeferry.core.type.TableName;
import org.jspecify.annotations.Nullable;

/** What is read from a source. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Relation {
    /** A table or view. */
    record Table(TableName name) implements Relation {
        @Override
        public String toString() {
            return name.toString();
        }
    }

    record Query(String sql) implements Relation {
        @Override
        public String toString() {
            return "query";
        }
    }

    /** @param badRowsOf null for the good rows; for the bad ones, the columns by which they are bad */
    record Files(
            PathPattern path,
            FileSettings settings,
            @Nullable ColumnSettings badRowsOf) implements Relation {
        @Override
        public String toString() {
            return (badRowsOf == null ? "" : "bad rows of ") + path;
        }
    }
}
