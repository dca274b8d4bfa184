package io.lakeferry.messaging.protocol;

import io.lakeferry.core.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A list, compressed, as one with an item for each of some hundred tables would not fit a record otherwise. */
public record Packed(String content) {
    public static Packed of(List<?> items) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(packed)) {
            output.write(Json.toBytes(items));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Packed(Base64.getEncoder().encodeToString(packed.toByteArray()));
    }

    public <T> List<T> unpack(Class<T[]> type) {
        try (InputStream input =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(content)))) {
            return List.of(Json.parse(input.readAllBytes(), type));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
