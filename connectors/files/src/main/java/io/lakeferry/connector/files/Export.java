package io.lakeferry.connector.files;

import static java.util.Objects.requireNonNull;

import io.lakeferry.connector.delta.DeltaTable;
import io.lakeferry.connector.delta.StoredFile;
import io.lakeferry.core.type.Column;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** The form in which a data file is handed out. */
interface Export {
    String extension();

    /** Whether columns may have any name. */
    boolean keepsNames();

    void write(DeltaTable.File file, List<Column> columns, OutputStream output) throws IOException;

    /** The data file as it is. */
    final class Parquet implements Export {
        @Override
        public String extension() {
            return "parquet";
        }

        @Override
        public boolean keepsNames() {
            return false;
        }

        @Override
        public void write(DeltaTable.File file, List<Column> columns, OutputStream output) throws IOException {
            StoredFile stored = (StoredFile) requireNonNull(file.data().content());
            try (InputStream bytes = stored.folder().stream(stored.name())) {
                bytes.transferTo(output);
            }
        }
    }
}
