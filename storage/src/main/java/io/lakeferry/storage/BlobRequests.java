package io.lakeferry.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.Cancellation;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.azurebfs.services.AbfsClient;
import org.apache.hadoop.fs.azurebfs.services.AbfsHttpHeader;
import org.apache.hadoop.fs.azurebfs.services.AbfsJdkHttpOperation;
import org.apache.hadoop.fs.azurebfs.services.AbfsRestOperationType;

/**
 * Writes one file through the Blob API, which every kind of account and OneLake serve, with ABFS's login. ABFS's own
 * writes show an empty file first, cannot replace a file at once, and in a flat account rename by copying.
 */
final class BlobRequests implements ObjectStore.Parts {
    static final Duration FIRST_PAUSE = Duration.ofMillis(100);

    private static final String API_VERSION = "2023-11-03";
    private static final Set<String> NAME_TAKEN = Set.of("BlobAlreadyExists", "PathAlreadyExists", "ConditionNotMet");

    private final AbfsClient client;
    private final String url;
    private final AzureLogin login;
    private final String path;

    /** Rivals put their blocks under the same name. */
    private final UUID writer = UUID.randomUUID();

    private final StringBuilder blocks = new StringBuilder();

    BlobRequests(AbfsClient client, String url, AzureLogin login, String path) {
        this.client = client;
        this.url = url;
        this.login = login;
        this.path = path;
    }

    void put(ByteBuffer content, boolean ifAbsent) throws IOException {
        send("PUT", "", content, ifAbsent, new AbfsHttpHeader("x-ms-blob-type", "BlockBlob"));
    }

    /** The ids of a file's blocks must be of one length. */
    @Override
    public void add(int number, ByteBuffer content) throws IOException {
        String id = Base64.getEncoder()
                .encodeToString((writer + "-" + HexFormat.of().toHexDigits(number)).getBytes(UTF_8));
        send("PUT", "comp=block&blockid=" + URLEncoder.encode(id, UTF_8), content, false);
        blocks.append("<Latest>").append(id).append("</Latest>");
    }

    @Override
    public void join(boolean ifAbsent) throws IOException {
        String list = "<?xml version=\"1.0\" encoding=\"utf-8\"?><BlockList>" + blocks + "</BlockList>";
        send("PUT", "comp=blocklist", ByteBuffer.wrap(list.getBytes(UTF_8)), ifAbsent);
    }

    /** Azure drops blocks that are not joined within a week, and has no request to do so sooner. */
    @Override
    public void discard() {}

    void delete() throws IOException {
        send("DELETE", "", ByteBuffer.allocate(0), false);
    }

    private void send(String method, String query, ByteBuffer content, boolean ifAbsent, AbfsHttpHeader... more)
            throws IOException {
        List<AbfsHttpHeader> headers = new ArrayList<>(List.of(more));
        headers.add(new AbfsHttpHeader("x-ms-version", API_VERSION));
        // Unless it is given, the JDK adds a type after the request has been signed.
        headers.add(new AbfsHttpHeader("Content-Type", "application/octet-stream"));
        if (content.hasRemaining()) {
            headers.add(new AbfsHttpHeader("Content-MD5", ObjectStore.md5(content)));
        }
        if (ifAbsent) {
            headers.add(new AbfsHttpHeader("If-None-Match", "*"));
        }
        String fullQuery =
                login instanceof AzureLogin.Sas sas ? (query.isEmpty() ? "" : query + "&") + sas.token() : query;
        URL target =
                URI.create(url + (fullQuery.isEmpty() ? "" : "?" + fullQuery)).toURL();
        for (int attempt = 1; ; attempt++) {
            try {
                check(exchange(method, target, headers, content));
                return;
            } catch (StoreUnreachableException e) {
                if (attempt == ObjectStore.ATTEMPTS) {
                    throw e;
                }
                new Cancellation().pause(FIRST_PAUSE.multipliedBy(1L << (attempt - 1)));
            }
        }
    }

    private AbfsJdkHttpOperation exchange(String method, URL target, List<AbfsHttpHeader> headers, ByteBuffer content)
            throws IOException {
        try {
            AbfsJdkHttpOperation request = new AbfsJdkHttpOperation(
                    target, method, headers, ObjectStore.CONNECT_TIMEOUT, ObjectStore.READ_TIMEOUT, client);
            client.getAbfsRestOperation(AbfsRestOperationType.PutBlob, method, target, headers)
                    .signRequest(request, content.limit(), false);
            if (method.equals("PUT")) {
                request.sendPayload(content.array(), content.arrayOffset(), content.limit());
            }
            request.processResponse(null, 0, 0);
            return request;
        } catch (IOException e) {
            throw AzureStore.explain(path, e);
        }
    }

    private void check(AbfsJdkHttpOperation answer) throws IOException {
        int status = answer.getStatusCode();
        String code = requireNonNullElse(answer.getResponseHeader("x-ms-error-code"), "");
        boolean nothingToDelete =
                answer.getMethod().equals("DELETE") && (status == 404 || code.equals("DirectoryIsNotEmpty"));
        if (status < 200) {
            throw new StoreUnreachableException("the store gave no answer");
        }
        if (status >= 300 && !nothingToDelete) {
            throw NAME_TAKEN.contains(code)
                    ? new FileAlreadyExistsException(path)
                    : ObjectStore.failure(path, status, code);
        }
    }
}
