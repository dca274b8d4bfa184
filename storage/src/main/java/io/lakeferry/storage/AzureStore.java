package io.lakeferry.storage;

import io.lakeferry.core.job.Endpoint;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.azurebfs.AzureBlobFileSystem;
import org.apache.hadoop.fs.azurebfs.constants.FSOperationType;
import org.apache.hadoop.fs.azurebfs.contracts.exceptions.AbfsRestOperationException;
import org.apache.hadoop.fs.azurebfs.security.NoContextEncryptionAdapter;
import org.apache.hadoop.fs.azurebfs.services.AbfsClient;
import org.apache.hadoop.fs.azurebfs.utils.TracingContext;
import org.apache.hadoop.fs.azurebfs.utils.TracingHeaderFormat;
import org.jspecify.annotations.Nullable;

/** A folder in ADLS Gen2, Blob Storage or OneLake. ABFS logs in, lists and reads; {@link BlobRequests} writes. */
final class AzureStore extends ObjectStore {
    private interface Call<T> {
        T run(AzureBlobFileSystem files) throws IOException;
    }

    private final AzureAddress address;
    private final AzureLogin login;
    private @Nullable AzureBlobFileSystem connected;

    private AzureStore(AzureAddress address, AzureLogin login) {
        this.address = address;
        this.login = login;
    }

    static Store open(StoreUrl url, Endpoint resolved) {
        url.requireOnly(Stream.concat(AzureLogin.OPTIONS.stream(), Stream.of("endpoint"))
                .toList());
        return new AzureStore(AzureAddress.of(url), AzureLogin.of(url, resolved));
    }

    private synchronized AzureBlobFileSystem connect() throws IOException {
        if (connected == null) {
            AzureBlobFileSystem files = new AzureBlobFileSystem();
            URI emulator = address.emulator();
            boolean plain = emulator != null && emulator.getScheme().equals("http");
            files.initialize(
                    URI.create("abfs://" + address.container() + "@" + address.host() + "/"), configuration(plain));
            connected = files;
        }
        return connected;
    }

    private Configuration configuration(boolean plain) {
        Configuration configuration = AzureTokens.configuration(login, address.host());
        BiConsumer<String, Object> set = (key, value) -> configuration.set("fs.azure." + key, value.toString());
        set.accept("always.use.https", !plain);
        set.accept("networking.library", "JDK_HTTP_URL_CONNECTION");
        set.accept("ssl.channel.mode", "Default_JSSE_with_GCM");
        set.accept("skipUserGroupMetadataDuringInitialization", true);
        set.accept("metrics.collection.enabled", false);
        set.accept("data.blocks.buffer", "array");
        set.accept("http.connection.timeout", CONNECT_TIMEOUT.toMillis());
        set.accept("http.read.timeout", READ_TIMEOUT.toMillis());
        // By default ABFS tries for a quarter of an hour.
        set.accept("io.retry.max.retries", ATTEMPTS - 1);
        set.accept("io.retry.min.backoff.interval", BlobRequests.FIRST_PAUSE.toMillis());
        set.accept("io.retry.backoff.interval", BlobRequests.FIRST_PAUSE.toMillis());
        set.accept("custom.token.fetch.retry.count", 0);
        set.accept("oauth.token.fetch.retry.max.retries", 1);
        URI emulator = address.emulator();
        if (emulator != null) {
            set.accept("abfs.endpoint", emulator.getAuthority());
            set.accept("account.hns.enabled", false);
            set.accept("fns.account.service.type", "BLOB");
        } else if (address.isOneLake()) {
            set.accept("account.hns.enabled", true);
        }
        return configuration;
    }

    private Path absolute(String path) {
        return new Path(null, null, "/" + Folder.join(address.root(), path));
    }

    @Override
    public String locate(String path) {
        return Folder.join(address.location(), path);
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        return status(path).filter(entry -> entry.kind() == Entry.Kind.FILE);
    }

    @Override
    public boolean isFolder(String path) throws IOException {
        return status(path).filter(entry -> entry.kind() == Entry.Kind.FOLDER).isPresent();
    }

    private Optional<Entry> status(String path) throws IOException {
        try {
            return Optional.of(entry(call(path, files -> files.getFileStatus(absolute(path)))));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Headers have quotes around a tag, and listings do not. */
    private static Entry entry(FileStatus status) {
        String name = status.getPath().getName();
        return status.isDirectory()
                ? Entry.folder(name)
                : new Entry(
                        name,
                        Entry.Kind.FILE,
                        status.getLen(),
                        Instant.ofEpochMilli(status.getModificationTime()),
                        '"' + ((EtagSource) status).getEtag().replace("\"", "") + '"');
    }

    @Override
    public List<Entry> list(String path) throws IOException {
        try {
            // The listing of a file is that file.
            return Stream.of(call(path, files -> files.listStatus(absolute(path))))
                    .filter(status -> status.getPath().depth() > absolute(path).depth())
                    .map(AzureStore::entry)
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    @Override
    protected void read(String path, String version, long offset, byte[] target) throws IOException {
        long count = call(
                path,
                files -> client(files)
                        .read(
                                absolute(path).toUri().getPath(),
                                offset,
                                target,
                                0,
                                target.length,
                                version,
                                null,
                                NoContextEncryptionAdapter.getInstance(),
                                new TracingContext(
                                        "",
                                        "lakeferry",
                                        FSOperationType.READ,
                                        TracingHeaderFormat.SINGLE_ID_FORMAT,
                                        null))
                        .getResult()
                        .getBytesReceived());
        if (count < target.length) {
            throw new StoreUnreachableException("an answer was cut short");
        }
    }

    private static AbfsClient client(AzureBlobFileSystem files) {
        return files.getAbfsStore().getClient();
    }

    private BlobRequests requests(String path) throws IOException {
        return new BlobRequests(call(path, AzureStore::client), address.blob(path), login, path);
    }

    @Override
    protected void put(String path, ByteBuffer content, boolean ifAbsent) throws IOException {
        requests(path).put(content, ifAbsent);
    }

    @Override
    protected Parts beginParts(String path) throws IOException {
        return requests(path);
    }

    @Override
    public void delete(String path) throws IOException {
        requests(path).delete();
    }

    @Override
    public void deleteFolder(String path) throws IOException {
        if (isFolder(path) && list(path).isEmpty()) {
            delete(path);
        }
    }

    private <T> T call(String path, Call<T> call) throws IOException {
        try {
            return call.run(connect());
        } catch (FileNotFoundException e) {
            throw String.valueOf(e.getMessage()).matches("(?s).*(Container|Filesystem)NotFound.*")
                    ? failure(path, 404, "ContainerNotFound")
                    : new NoSuchFileException(path);
        } catch (IOException e) {
            throw explain(path, e);
        }
    }

    static IOException explain(String path, IOException failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            Optional<IOException> ofLogin = AzureTokens.failureIn(path, String.valueOf(link.getMessage()));
            if (ofLogin.isPresent()) {
                return ofLogin.get();
            }
            if (link instanceof AbfsRestOperationException answer && answer.getStatusCode() > 0) {
                return switch (answer.getStatusCode()) {
                    case 404 -> new NoSuchFileException(path);
                    case 412 -> new FileChangedException(path);
                    default ->
                        failure(
                                path,
                                answer.getStatusCode(),
                                answer.getErrorCode().getErrorCode());
                };
            }
        }
        return unreachable(failure);
    }

    @Override
    public synchronized void close() {
        try {
            if (connected != null) {
                connected.close();
            }
        } catch (IOException ignored) {
            // Nothing is left to write.
        }
        connected = null;
    }
}
