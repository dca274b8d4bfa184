package io.lakeferry.batches.read;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.Type;

/** What a Parquet file says of its own rows. */
public final class ParquetFooter {
    /** Shared, as building them costs more than reading a small footer. */
    private static final ParquetReadOptions OPTIONS = ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withMetadataFilter(ParquetMetadataConverter.NO_FILTER)
            .build();

    private final DataFile file;
    private final long bytes;
    private final List<BlockMetaData> rowGroups;
    private final FileMetaData metadata;
    private final Map<String, Integer> leaves = new HashMap<>();

    private ParquetFooter(DataFile file, long bytes, ParquetMetadata footer) {
        this.file = file;
        this.bytes = bytes;
        this.rowGroups = footer.getBlocks();
        this.metadata = footer.getFileMetaData();
        List<String[]> paths = metadata.getSchema().getPaths();
        for (int leaf = 0; leaf < paths.size(); leaf++) {
            Type field = metadata.getSchema().getType(paths.get(leaf)[0]);
            leaves.put(file.byId() ? String.valueOf(field.getId()) : Column.fold(field.getName()), leaf);
        }
    }

    public static ParquetFooter read(DataFile file) throws IOException {
        try (SeekableByteChannel channel = file.open()) {
            ChannelInput input = new ChannelInput(channel);
            return new ParquetFooter(
                    file, channel.size(), ParquetFileReader.readFooter(input, OPTIONS, input.newStream()));
        } catch (RuntimeException e) {
            throw unreadable(file, "is not a whole Parquet file");
        }
    }

    static LakeferryException unreadable(DataFile file, String why) {
        return ErrorCode.TABLE_UNSUPPORTED.exception(
                "the data file " + file.path().getFileName() + " " + why,
                "Restore or rewrite it with another engine, or start the table over with 'lakeferry reset'.");
    }

    public long bytes() {
        return bytes;
    }

    public long rows() {
        return rowGroups.stream().mapToLong(BlockMetaData::getRowCount).sum();
    }

    public List<BlockMetaData> rowGroups() {
        return rowGroups;
    }

    /** Empty if the file lacks the column. */
    Optional<StoredColumn> find(Column column) {
        Column.Stored stored = column.stored();
        Integer leaf = leaves.get(
                file.byId() && stored != null ? Integer.toString(stored.id()) : Column.fold(column.storedName()));
        if (leaf == null) {
            return Optional.empty();
        }
        StoredColumn found = StoredColumn.of(metadata.getSchema(), leaf, column.type())
                .orElseThrow(() -> unreadable(
                        file, "holds the column " + column.name() + " in a form that Lakeferry cannot read"));
        if (found.type().valueType().isTime()
                && metadata.getKeyValueMetaData()
                        .containsKey(
                                found.form() == StoredColumn.Form.INT96
                                        ? "org.apache.spark.legacyINT96"
                                        : "org.apache.spark.legacyDateTime")) {
            throw unreadable(file, "holds dates in Spark's legacy calendar");
        }
        return Optional.of(found);
    }

    /** Empty unless each of the row groups has statistics. Parquet counts an array's null elements, and so has none. */
    public OptionalLong nulls(Column column, List<BlockMetaData> groups) {
        return statistics(column, groups)
                .map(found -> OptionalLong.of(found.getNumNulls()))
                .orElse(OptionalLong.empty());
    }

    public ValueRange range(Column column, List<BlockMetaData> groups) {
        Optional<Object> fixed = file.fixed().get(column.foldedName());
        StoredColumn stored = fixed == null ? find(column).orElse(null) : null;
        if (stored == null) {
            return ValueRange.only(fixed == null ? null : fixed.orElse(null));
        }
        Statistics<?> statistics = statistics(column, groups).orElse(null);
        if (statistics == null) {
            return ValueRange.ANY;
        }
        boolean bounded = statistics.hasNonNullValue()
                && (stored.type().equals(column.type())
                        || (stored.type().isTimestamp() && column.type().isTimestamp()));
        return new ValueRange(
                bounded ? stored.bound(statistics.genericGetMin()) : null,
                bounded ? stored.bound(statistics.genericGetMax()) : null,
                statistics.getNumNulls() > 0,
                statistics.hasNonNullValue());
    }

    private Optional<Statistics<?>> statistics(Column column, List<BlockMetaData> groups) {
        StoredColumn stored =
                column.type() instanceof ColumnType.Array ? null : find(column).orElse(null);
        Statistics<?> merged = null;
        for (int group = 0; stored != null && group < groups.size(); group++) {
            Statistics<?> part =
                    groups.get(group).getColumns().get(stored.leaf()).getStatistics();
            if (!part.isNumNullsSet()
                    || (!part.hasNonNullValue()
                            && part.getNumNulls() != groups.get(group).getRowCount())) {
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
