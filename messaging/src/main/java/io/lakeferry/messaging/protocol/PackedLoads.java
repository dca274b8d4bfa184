package io.lakeferry.messaging.protocol;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.StagedLoad;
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

/** The loads of a linked group, compressed, as those of some hundred tables would not fit one record otherwise. */
public record PackedLoads(String content) {
    public static PackedLoads of(List<StagedLoad> loads) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(packed)) {
            output.write(Json.toBytes(loads));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new PackedLoads(Base64.getEncoder().encodeToString(packed.toByteArray()));
    }

    public List<StagedLoad> unpack() {
        try (InputStream input =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(content)))) {
            return List.of(Json.parse(input.readAllBytes(), StagedLoad[].class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
