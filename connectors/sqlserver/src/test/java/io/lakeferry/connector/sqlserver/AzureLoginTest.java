package io.lakeferry.connector.sqlserver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.azure.core.http.HttpClient;
import com.azure.identity.ManagedIdentityCredentialBuilder;
import com.microsoft.aad.msal4j.ClientCredentialFactory;
import com.microsoft.aad.msal4j.ConfidentialClientApplication;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The real driver, against a stand-in that speaks just enough of MS-TDS to turn logins down. */
@Timeout(60)
class AzureLoginTest {
    private static final int HEADER_BYTES = 8;

    /** A version, encryption that is not supported, and the end of the options. */
    private static final byte[] PRELOGIN = HexFormat.of().parseHex("00000b00060100110001ff10000000000002");

    private final List<String> logins = new CopyOnWriteArrayList<>();

    private Problem logIn(String token, int... errors) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Source source = new SqlServerConnector()
                        .open(new Endpoint(
                                "source",
                                "jdbc:sqlserver://127.0.0.1:" + server.getLocalPort() + ";encrypt=false",
                                token == null ? "reader" : null,
                                token == null ? "secret" : null,
                                token,
                                "/",
                                0))) {
            CompletableFuture<Void> served =
                    CompletableFuture.runAsync(() -> IntStream.of(errors).forEach(error -> refuse(server, error)));
            Problem problem = catchThrowableOfType(LakeferryException.class, () -> source.catalogue(new Cancellation()))
                    .problem();
            served.join();
            return problem;
        }
    }

    private void refuse(ServerSocket server, int error) {
        try (Socket client = server.accept()) {
            receive(client);
            send(client, PRELOGIN);
            String login = receive(client);
            if (login.isEmpty()) {
                return;
            }
            logins.add(login);
            byte[] message = ("error " + error).getBytes(UTF_16LE);
            ByteBuffer reply = ByteBuffer.allocate(message.length + 30).order(ByteOrder.LITTLE_ENDIAN);
            reply.put((byte) 0xAA)
                    .putShort((short) (message.length + 14))
                    .putInt(error)
                    .put((byte) 1)
                    .put((byte) 14);
            reply.putShort((short) (message.length / 2))
                    .put(message)
                    .putShort((short) 0)
                    .putInt(1);
            send(client, reply.put((byte) 0xFD).putShort((short) 2).array());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String receive(Socket client) throws IOException {
        byte[] header = client.getInputStream().readNBytes(HEADER_BYTES);
        int length = header.length == 0 ? HEADER_BYTES : ByteBuffer.wrap(header).getShort(2);
        return new String(client.getInputStream().readNBytes(length - HEADER_BYTES), ISO_8859_1).replace("\0", "");
    }

    private static void send(Socket client, byte[] content) throws IOException {
        int length = HEADER_BYTES + content.length;
        client.getOutputStream()
                .write(ByteBuffer.allocate(length)
                        .putShort((short) 0x0401)
                        .putShort((short) length)
                        .putInt(0x100)
                        .put(content)
                        .array());
    }

    @Test
    void aDatabaseThatIsAwayIsTriedAgainButAWrongPasswordIsNot() throws IOException {
        Problem problem = logIn(null, 40613, 18456);

        assertThat(problem.code()).isEqualTo(ErrorCode.LOGIN_FAILED);
        assertThat(logins).hasSize(2);
    }

    @Test
    void anAccessTokenIsNotSentWithoutEncryption() throws IOException {
        Problem problem = logIn("t0ken", 18456);

        assertThat(logins).isEmpty();
        assertThat(problem.describe()).contains("cannot be encrypted");
    }

    /** The driver loads these only when a server asks for a token. None is requested here. */
    @Test
    void theLibrariesForEntraLoginsFitTogether() {
        assertThat(new ManagedIdentityCredentialBuilder().build()).isNotNull();
        assertThat(ConfidentialClientApplication.builder("client", ClientCredentialFactory.createFromSecret("secret"))
                        .build()
                        .clientId())
                .isEqualTo("client");
        assertThat(HttpClient.createDefault().getClass().getName()).contains(".jdk.");
    }
}
