package io.lakeferry.core.source;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.type.TableName;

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
}
