package io.lakeferry.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpServer;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.ReadMode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.fixture.TestStore;
import io.lakeferry.storage.Entry;
import io.lakeferry.storage.FileChangedException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a store behind a network must do besides. */
public abstract class ObjectStoreContract extends StorageContract {
    private static final String SECOND_ENTRY = "0".repeat(19) + "1.json";

    @Test
    void racingProcessesLoseNoCommit() throws Exception {
        race(2, 5);
    }

    @Test
    void aFileThatIsReplacedIsNotReadAsIfItWereTheSame() throws IOException {
        root.create("file", new byte[] {1});
        Entry found = root.require("file");
        root.replace("file", new byte[] {2});

        assertThatThrownBy(() -> root.stream("file", found, 0).read()).isInstanceOf(FileChangedException.class);
    }

    @Test
    void aCommitWhoseAnswerIsLostSucceedsOnce() throws IOException {
        write("1 as id", APPEND);
        DirectCopy.Staged staged = stage("2 as id", APPEND);
        try (FaultyNetwork network = new FaultyNetwork(endpoint, SECOND_ENTRY, FaultyNetwork.Fault.LOSE_ANSWER);
                Destination behind = DestinationConnector.find(network.endpoint())) {
            assertThat(behind.commit(staged.load(), staged.splits()).written()).isEqualTo(1);
            assertThat(network.faults()).isPositive();
        }
        assertThat(rows()).containsExactly("1", "2");
        assertThat(destination.preview(TABLE, 0).orElseThrow().version()).isEqualTo(1);
    }

    @Test
    void aCommitThatArrivesAfterItsWriterGaveUpStillHasItsFiles() throws IOException {
        TableSettings merge = new TableSettings(
                ReadMode.FULL, WriteMode.MERGE, true, null, List.of("id"), null, false, null, null, null);
        write("x as id, 'old' as name from system_range(1, 2) as numbers(x)", merge);
        DirectCopy.Staged staged = stage("cast(2 as bigint) as id, 'new' as name", merge);
        try (FaultyNetwork network = new FaultyNetwork(endpoint, SECOND_ENTRY, FaultyNetwork.Fault.HOLD_REQUEST);
                Destination behind = DestinationConnector.find(network.endpoint())) {
            assertThat(catchThrowableOfType(
                                    LakeferryException.class, () -> behind.commit(staged.load(), staged.splits()))
                            .problem()
                            .code())
                    .isEqualTo(ErrorCode.DESTINATION_UNREACHABLE);
            assertThat(rows()).containsExactly("1 old", "2 old");

            network.deliver();
        }
        assertThat(rows()).containsExactly("1 old", "2 new");
        assertThat(copier.commit(staged).written()).isEqualTo(1);
        assertThat(destination.preview(TABLE, 0).orElseThrow().version()).isEqualTo(1);
    }

    @Test
    void aStoreThatIgnoresConditionsIsRefused() throws IOException {
        HttpServer lax = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        lax.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        lax.start();
        try (Destination refused = DestinationConnector.find(
                FaultyNetwork.through(endpoint, lax.getAddress().getPort()))) {
            assertThatThrownBy(refused::checkWritable).hasMessageContaining("ignores If-None-Match");
        } finally {
            lax.stop(0);
        }
    }

    @Test
    void aWrongKeyOrAMissingBucketIsNamed() {
        String key = "d3Jvbmcga2V5";
        try (Destination denied = DestinationConnector.find(TestStore.endpoint(endpoint.url(), endpoint.user(), key));
                Destination missing = DestinationConnector.find(
                        TestStore.withUrl(endpoint, endpoint.url().replaceFirst("//lake", "//other")))) {
            assertThatThrownBy(denied::checkWritable)
                    .hasMessageContaining("denied access: 403")
                    .hasMessageNotContaining(key);
            assertThatThrownBy(() -> denied.preview(TABLE, 1)).hasMessageContaining("denied access: 403");
            assertThatThrownBy(missing::checkWritable).message().containsPattern("NoSuchBucket|ContainerNotFound");
        }
    }
}
