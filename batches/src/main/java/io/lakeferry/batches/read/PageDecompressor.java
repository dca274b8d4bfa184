package io.lakeferry.batches.read;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Undoes the codecs that Delta writers use. Not safe for use by several threads. */
final class PageDecompressor {
    private final Map<CompressionCodecName, Decompressor> decompressors = new EnumMap<>(CompressionCodecName.class);

    static boolean knows(CompressionCodecName codec) {
        return codec != CompressionCodecName.LZO
                && codec != CompressionCodecName.BROTLI
                && codec != CompressionCodecName.LZ4;
    }

    ByteBuffer decompress(CompressionCodecName codec, byte[] input, int offset, int rawSize) throws IOException {
        int length = input.length - offset;
        if (codec == CompressionCodecName.UNCOMPRESSED || length == 0) {
            return ByteBuffer.wrap(input, offset, length);
        }
        if (codec == CompressionCodecName.GZIP) {
            try (InputStream raw = new GZIPInputStream(new ByteArrayInputStream(input, offset, length))) {
                return ByteBuffer.wrap(raw.readNBytes(rawSize));
            }
        }
        Decompressor decompressor = decompressors.computeIfAbsent(
                codec,
                absent -> codec == CompressionCodecName.ZSTD
                        ? new ZstdDecompressor()
                        : codec == CompressionCodecName.SNAPPY ? new SnappyDecompressor() : new Lz4Decompressor());
        byte[] raw = new byte[rawSize];
        return ByteBuffer.wrap(raw, 0, decompressor.decompress(input, offset, length, raw, 0, rawSize));
    }
}
