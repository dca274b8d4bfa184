package io.lakeferry.connector.delta;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.error.ErrorCode;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.LocalInputFile;

/** What a Parquet file says of its own rows. */
record ParquetFooter(long bytes, List<BlockMetaData> rowGroups) {
    /** Shared, as building them costs more than reading a small footer. */
    private static final ParquetReadOptions OPTIONS = ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withMetadataFilter(ParquetMetadataConverter.NO_FILTER)
            .build();

    static ParquetFooter read(Path path) throws IOException {
        LocalInputFile file = new LocalInputFile(path);
        try (org.apache.parquet.io.SeekableInputStream stream = file.newStream()) {
            return new ParquetFooter(
                    Files.size(path),
                    ParquetFileReader.readFooter(file, OPTIONS, stream).getBlocks());
        }
    }

    /** A run that overtakes a load deletes its files, and that is then the thing to report. */
    static ParquetFooter ofStaged(Folder folder, String name, Load load) throws IOException {
        try {
            return read(folder.path(name));
        } catch (FileNotFoundException | NoSuchFileException e) {
            CurrentTable.read(folder).requireNotOvertaken(load);
            throw ErrorCode.DESTINATION_FAILED.exception(
                    "the staged file " + name + " is not in " + folder,
                    "Give all loaders the same folder, and keep clean-up jobs away from fresh files.");
        }
    }

    long rows() {
        return rowGroups.stream().mapToLong(BlockMetaData::getRowCount).sum();
    }

    /** Those of a leaf column over the whole file, unless a row group has none. */
    Optional<Statistics<?>> statistics(int column) {
        Statistics<?> merged = null;
        for (BlockMetaData rowGroup : rowGroups) {
            Statistics<?> part = rowGroup.getColumns().get(column).getStatistics();
            if (!part.isNumNullsSet() || (!part.hasNonNullValue() && part.getNumNulls() != rowGroup.getRowCount())) {
                return Optional.empty();
            }
            if (merged == null) {
                merged = part.copy();
            } else {
                merged.mergeStatistics(part);
            }
        }
        return Optional.ofNullable(merged);
    }
}
