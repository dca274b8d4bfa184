package io.lakeferry.storage;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.job.Endpoint;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A prefix in a bucket of S3, or of a store that speaks its protocol. */
final class S3Store extends ObjectStore {
    private static final Pattern SYNTAX = Pattern.compile("(?is)s3a?://([\\w.-]+)(/.*)?");

    private final S3Client client;
    private final String bucket;
    private final String root;

    private S3Store(S3Client client, String bucket, String root) {
        this.client = client;
        this.bucket = bucket;
        this.root = root;
    }

    static Store open(StoreUrl url, Endpoint resolved) {
        Matcher parts = SYNTAX.matcher(url.location());
        if (!parts.matches()) {
            throw StoreUrl.invalid(
                    "the url names no bucket", "Write s3://BUCKET/FOLDER, and give keys as user and password.");
        }
        String root = StoreUrl.root(requireNonNullElse(parts.group(2), ""));
        return new S3Store(S3Clients.of(url, resolved), parts.group(1), root);
    }

    private String key(String path) {
        return Folder.join(root, path);
    }

    private String prefix(String path) {
        return key(path).isEmpty() ? "" : key(path) + "/";
    }

    @Override
    public String locate(String path) {
        return Folder.join("s3://" + bucket, key(path));
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        if (path.isEmpty()) {
            return Optional.empty();
        }
        try {
            HeadObjectResponse head = send(
                    path,
                    () -> client.headObject(request -> request.bucket(bucket).key(key(path))));
            return Optional.of(file(
                    path.substring(path.lastIndexOf('/') + 1), head.contentLength(), head.lastModified(), head.eTag()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** A listing may tell the time more exactly than a header does. */
    private static Entry file(String name, long size, Instant modified, String tag) {
        return new Entry(name, Entry.Kind.FILE, size, modified.truncatedTo(ChronoUnit.SECONDS), tag);
    }

    @Override
    public boolean isFolder(String path) throws IOException {
        ListObjectsV2Response first = send(
                path,
                () -> client.listObjectsV2(request -> request.bucket(bucket)
                        .prefix(prefix(path))
                        .delimiter("/")
                        .encodingType(EncodingType.URL)
                        .maxKeys(1)));
        return key(path).isEmpty()
                || !first.contents().isEmpty()
                || !first.commonPrefixes().isEmpty()
                || Boolean.TRUE.equals(first.isTruncated());
    }

    @Override
    public List<Entry> list(String path) throws IOException {
        String prefix = prefix(path);
        return send(
                path,
                () -> client
                        .listObjectsV2Paginator(request -> request.bucket(bucket)
                                .prefix(prefix)
                                .delimiter("/")
                                .encodingType(EncodingType.URL))
                        .stream()
                        .flatMap(page -> Stream.concat(
                                page.commonPrefixes().stream()
                                        .map(folder -> Entry.folder(folder.prefix()
                                                .substring(
                                                        prefix.length(),
                                                        folder.prefix().length() - 1))),
                                page.contents().stream()
                                        .map(object -> file(
                                                object.key().substring(prefix.length()),
                                                object.size(),
                                                object.lastModified(),
                                                object.eTag()))))
                        // Consoles mark a folder with an object that has the folder's own prefix as its key.
                        .filter(entry -> !entry.name().isEmpty())
                        .toList());
    }

    @Override
    protected void read(String path, String version, long offset, byte[] target) throws IOException {
        String range = "bytes=" + offset + "-" + (offset + target.length - 1);
        try {
            int count = send(
                    path,
                    () -> client.getObject(
                            request -> request.bucket(bucket)
                                    .key(key(path))
                                    .range(range)
                                    .ifMatch(version),
                            (response, body) -> body.readNBytes(target, 0, target.length)));
            if (count < target.length) {
                throw new StoreUnreachableException("an answer was cut short");
            }
        } catch (FileAlreadyExistsException conditionFailed) {
            throw new FileChangedException(path);
        }
    }

    @Override
    protected void put(String path, ByteBuffer content, boolean ifAbsent) throws IOException {
        send(
                path,
                () -> client.putObject(
                        request -> request.bucket(bucket)
                                .key(key(path))
                                .contentMD5(md5(content))
                                .ifNoneMatch(ifAbsent ? "*" : null),
                        body(content)));
    }

    private static RequestBody body(ByteBuffer content) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(content.array(), content.arrayOffset(), content.limit()),
                content.limit(),
                "application/octet-stream");
    }

    @Override
    protected Parts beginParts(String path) throws IOException {
        String key = key(path);
        String id = send(
                        path,
                        () -> client.createMultipartUpload(
                                request -> request.bucket(bucket).key(key)))
                .uploadId();
        List<CompletedPart> parts = new ArrayList<>();
        return new Parts() {
            @Override
            public void add(int number, ByteBuffer content) throws IOException {
                String tag = send(
                                path,
                                () -> client.uploadPart(
                                        request -> request.bucket(bucket)
                                                .key(key)
                                                .uploadId(id)
                                                .partNumber(number)
                                                .contentMD5(md5(content)),
                                        body(content)))
                        .eTag();
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }

            @Override
            public void join(boolean ifAbsent) throws IOException {
                send(
                        path,
                        () -> client.completeMultipartUpload(request -> request.bucket(bucket)
                                .key(key)
                                .uploadId(id)
                                .multipartUpload(upload -> upload.parts(parts))
                                .ifNoneMatch(ifAbsent ? "*" : null)));
            }

            @Override
            public void discard() throws IOException {
                send(
                        path,
                        () -> client.abortMultipartUpload(
                                request -> request.bucket(bucket).key(key).uploadId(id)));
            }
        };
    }

    @Override
    public void delete(String path) throws IOException {
        send(path, () -> client.deleteObject(request -> request.bucket(bucket).key(key(path))));
    }

    /** A folder is only the common start of some keys. */
    @Override
    public void deleteFolder(String path) {}

    private static <T> T send(String path, Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (S3Exception e) {
            String code = requireNonNullElse(e.awsErrorDetails().errorCode(), "");
            if (e.statusCode() == 412) {
                throw new FileAlreadyExistsException(path);
            }
            // A rival's write of the same key is under way, or a repeated request found its upload joined.
            if (code.equals("ConditionalRequestConflict") || code.equals("NoSuchUpload")) {
                throw new StoreUnreachableException("the store answered " + e.statusCode() + " " + code);
            }
            throw e.statusCode() == 404 && !code.equals("NoSuchBucket")
                    ? new NoSuchFileException(path)
                    : failure(path, e.statusCode(), code);
        } catch (SdkClientException | UncheckedIOException e) {
            if (String.valueOf(e.getMessage()).startsWith("Unable to load credentials")) {
                throw new FileSystemException(path, null, "the environment has no AWS credentials");
            }
            throw unreachable(e);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
