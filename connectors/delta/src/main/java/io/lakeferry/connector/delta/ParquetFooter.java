package io.lakeferry.connector.delta;

import java.io.IOException;
import java.nio.file.Files;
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
