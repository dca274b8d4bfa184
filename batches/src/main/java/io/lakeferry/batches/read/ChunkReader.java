package io.lakeferry.batches.read;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.source.ColumnSink;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.zip.CRC32;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** Walks the pages of one column of a row group. It holds one at a time, and decodes only those that are wanted. */
final class ChunkReader {
    private static final int HEADER_BUFFER_BYTES = 512;
    /** A dictionary lets a small page stand for far more bytes than it has. */
    private static final int MAX_STEP_BYTES = 1 << 20;

    private final SeekableByteChannel file;
    private final PageDecompressor decompressor;
    private final StoredColumn column;
    private final CompressionCodecName codec;
    private final int groupEnd;
    private long position;
    private long entriesLeft;
    private int pageStart;
    private int pageEnd;
    private @Nullable PageValues dictionary;
    private @Nullable Page page;

    ChunkReader(
            SeekableByteChannel file,
            PageDecompressor decompressor,
            StoredColumn column,
            BlockMetaData group,
            int firstRow) {
        ColumnChunkMetaData chunk = group.getColumns().get(column.leaf());
        this.file = file;
        this.decompressor = decompressor;
        this.column = column;
        this.codec = chunk.getCodec();
        this.groupEnd = Math.toIntExact(firstRow + group.getRowCount());
        this.position = chunk.getStartingPos();
        this.entriesLeft = chunk.getValueCount();
        this.pageEnd = firstRow;
        if (!PageDecompressor.knows(codec)) {
            throw new IllegalArgumentException("the codec " + codec);
        }
    }

    /** Moves on to a row, and returns the end of the rows that may be written with it. */
    int seek(int row) throws IOException {
        while (row >= pageEnd) {
            advance(row);
        }
        return (int) Math.min(
                pageEnd,
                (long) row
                        + 1
                        + MAX_STEP_BYTES / Math.max(1, requireNonNull(page).longestValue()));
    }

    void write(int[] positions, int count, ColumnSink sink) {
        requireNonNull(page).write(positions, count, pageStart, sink);
    }

    private void advance(int wantedRow) throws IOException {
        PageHeader header = readHeader();
        long content = position;
        position += header.getCompressed_page_size();
        if (header.isSetDictionary_page_header()) {
            ByteBuffer entries =
                    decompressor.decompress(codec, read(header, content), 0, header.getUncompressed_page_size());
            dictionary = PageValues.decode(
                    column,
                    Encoding.PLAIN,
                    entries,
                    header.getDictionary_page_header().getNum_values(),
                    null);
            return;
        }
        boolean first = header.isSetData_page_header();
        int entries = first
                ? header.getData_page_header().getNum_values()
                : header.getData_page_header_v2().getNum_values();
        entriesLeft -= entries;
        pageStart = pageEnd;
        if (entries == 0 || (column.elementLevel() == 0 && pageStart + entries <= wantedRow)) {
            pageEnd += entries;
            return;
        }
        page = first ? decodeVersion1(header, read(header, content)) : decodeVersion2(header, read(header, content));
        pageEnd += page.rows();
        if ((pageEnd >= groupEnd) != (entriesLeft == 0)) {
            throw new IllegalArgumentException("pages that do not end with their rows");
        }
    }

    private PageHeader readHeader() throws IOException {
        // Never closed, as that would close the file.
        HeaderInput input = new HeaderInput(Channels.newInputStream(file.position(position)));
        PageHeader header = Util.readPageHeader(input);
        position = file.position() - input.unread();
        return header;
    }

    private static final class HeaderInput extends BufferedInputStream {
        HeaderInput(InputStream file) {
            super(file, HEADER_BUFFER_BYTES);
        }

        int unread() {
            return count - pos;
        }
    }

    private byte[] read(PageHeader header, long start) throws IOException {
        byte[] bytes = new byte[header.getCompressed_page_size()];
        for (int done = 0; done < bytes.length; ) {
            // In steps, as the JDK keeps a direct buffer of the largest read for each thread.
            int read = file.position(start + done)
                    .read(ByteBuffer.wrap(bytes, done, Math.min(MAX_STEP_BYTES, bytes.length - done)));
            if (read < 0) {
                throw new IllegalArgumentException("a page that is cut short");
            }
            done += read;
        }
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        if (header.isSetCrc() && header.getCrc() != (int) checksum.getValue()) {
            throw new IllegalArgumentException("a page that fails its checksum");
        }
        return bytes;
    }

    private Page decodeVersion1(PageHeader header, byte[] stored) throws IOException {
        DataPageHeader data = header.getData_page_header();
        ByteBuffer content = decompressor
                .decompress(codec, stored, 0, header.getUncompressed_page_size())
                .order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer repetitions =
                levels(content, column.descriptor().getMaxRepetitionLevel(), data.getRepetition_level_encoding());
        ByteBuffer definitions =
                levels(content, column.descriptor().getMaxDefinitionLevel(), data.getDefinition_level_encoding());
        return new Page(
                column,
                data.getNum_values(),
                repetitions,
                definitions,
                Encoding.valueOf(data.getEncoding().name()),
                content,
                dictionary);
    }

    private static ByteBuffer levels(ByteBuffer content, int maxLevel, org.apache.parquet.format.Encoding encoding) {
        if (maxLevel > 0 && encoding != org.apache.parquet.format.Encoding.RLE) {
            throw new IllegalArgumentException("levels in the encoding " + encoding);
        }
        int length = maxLevel == 0 ? 0 : content.getInt();
        ByteBuffer levels = content.slice(content.position(), length);
        content.position(content.position() + length);
        return levels;
    }

    private Page decodeVersion2(PageHeader header, byte[] stored) throws IOException {
        DataPageHeaderV2 data = header.getData_page_header_v2();
        int repetitionBytes = data.getRepetition_levels_byte_length();
        int levelBytes = repetitionBytes + data.getDefinition_levels_byte_length();
        ByteBuffer content = decompressor.decompress(
                data.isIs_compressed() ? codec : CompressionCodecName.UNCOMPRESSED,
                stored,
                levelBytes,
                header.getUncompressed_page_size() - levelBytes);
        return new Page(
                column,
                data.getNum_values(),
                ByteBuffer.wrap(stored, 0, repetitionBytes),
                ByteBuffer.wrap(stored, repetitionBytes, levelBytes - repetitionBytes),
                Encoding.valueOf(data.getEncoding().name()),
                content,
                dictionary);
    }
}
