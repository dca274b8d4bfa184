package io.lakeferry.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.TestStore;
import io.lakeferry.messaging.Threads;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** Stands between a client and a test's store, and breaks the connection at each PUT of one file. */
final class FaultyNetwork implements AutoCloseable {
    enum Fault {
        LOSE_ANSWER,
        HOLD_REQUEST
    }

    private static final Pattern PORT = Pattern.compile("(?<=127\\.0\\.0\\.1:)\\d+");
    private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: (\\d+)");

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Endpoint store;
    private final String file;
    private final Fault fault;
    private final List<byte[]> broken = new CopyOnWriteArrayList<>();

    private interface Work {
        void run() throws IOException;
    }

    FaultyNetwork(Endpoint store, String file, Fault fault) throws IOException {
        this.store = store;
        this.file = file;
        this.fault = fault;
        inBackground(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                inBackground(() -> serve(client));
            }
        });
    }

    private static void inBackground(Work work) {
        Threads.named("network")
                .newThread(() -> {
                    try {
                        work.run();
                    } catch (IOException closed) {
                        // One side has gone, and the other learns so from its socket.
                    }
                })
                .start();
    }

    static Endpoint through(Endpoint store, int port) {
        return TestStore.withUrl(store, PORT.matcher(store.url()).replaceFirst(Integer.toString(port)));
    }

    Endpoint endpoint() {
        return through(store, listener.getLocalPort());
    }

    int faults() {
        return broken.size();
    }

    private Socket connect() throws IOException {
        Socket server = new Socket(
                InetAddress.getLoopbackAddress(),
                Integer.parseInt(PORT.matcher(store.url())
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group()));
        server.setTcpNoDelay(true);
        return server;
    }

    private void serve(Socket client) throws IOException {
        try (client;
                Socket server = connect()) {
            client.setTcpNoDelay(true);
            inBackground(() -> {
                try (client) {
                    server.getInputStream().transferTo(client.getOutputStream());
                }
            });
            DataInputStream requests = new DataInputStream(new BufferedInputStream(client.getInputStream()));
            while (true) {
                String head = head(requests);
                int length = LENGTH.matcher(head)
                        .results()
                        .mapToInt(found -> Integer.parseInt(found.group(1)))
                        .sum();
                byte[] request = (head + new String(requests.readNBytes(length), ISO_8859_1)).getBytes(ISO_8859_1);
                if (head.startsWith("PUT ") && head.contains(file)) {
                    broken.add(request);
                    if (fault == Fault.LOSE_ANSWER) {
                        deliver();
                    }
                    return;
                }
                server.getOutputStream().write(request);
            }
        }
    }

    private static String head(DataInputStream requests) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            head.append((char) requests.readUnsignedByte());
        }
        return head.toString();
    }

    /** Sends the latest of the broken requests, and waits until the store has answered it. */
    void deliver() throws IOException {
        try (Socket server = connect()) {
            server.getOutputStream().write(broken.get(broken.size() - 1));
            head(new DataInputStream(server.getInputStream()));
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
