package io.lakeferry.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.S3Server;
import io.lakeferry.fixture.TestStore;
import io.lakeferry.storage.Entry;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.Store;
import io.lakeferry.storage.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every store must do, and Delta tables on it. */
public abstract class StorageContract extends DestinationContract {

    @TempDir
    protected Path scratch;

    protected Endpoint endpoint;
    protected Store store;
    protected Folder root;

    protected abstract TestStore kind();

    @Override
    protected Destination emptyDestination() {
        endpoint = kind().newFolder(scratch);
        store = TestStore.open(endpoint);
        root = new Folder(store);
        return DestinationConnector.find(endpoint);
    }

    @AfterEach
    void closeStore() {
        store.close();
    }

    @Override
    protected int uncommitted() throws IOException {
        return Lake.uncommittedFiles(TestStore.download(endpoint, Files.createTempDirectory(scratch, "copy"))
                        .resolve("shop/sales"))
                .size();
    }

    private void assumeAtomic() {
        assumeTrue(kind() != TestStore.S3 || S3Server.shared().atomic(), "S3Proxy cannot keep racing writers apart");
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    @Test
    void filesAreListedWithTheirSizesAndTimesWhateverTheirNames() throws IOException {
        Instant start = Instant.now().minusSeconds(2);
        List<String> names = List.of("100%25", "a b+c", "a=b&c#d", "größe😀", "it's;(x)");
        for (String name : names) {
            root.create(name + "/" + name, bytes(name));
        }
        root.create("empty", new byte[0]);
        store.probe();

        assertThat(root.list(""))
                .filteredOn(entry -> entry.kind() == Entry.Kind.FILE)
                .extracting(Entry::name)
                .containsExactly("empty");
        assertThat(root.names("")).containsAll(names);
        assertThat(root.read("empty")).isEmpty();
        for (String name : names) {
            Entry found = root.require(name + "/" + name);
            assertThat(root.list(name)).containsExactly(found);
            assertThat(found.size()).isEqualTo(bytes(name).length);
            assertThat(found.modified()).isAfter(start);
            assertThat(root.read(name + "/" + name)).isEqualTo(bytes(name));
            assertThat(root.isFolder(name)).isTrue();
            assertThat(root.find(name)).isEmpty();
            root.delete(name + "/" + name);
            root.delete(name + "/" + name);
            assertThat(root.list(name)).isEmpty();
        }
        assertThat(root.isFolder("100")).isFalse();
        assertThat(root.list("missing")).isEmpty();
        assertThatThrownBy(() -> root.read("missing")).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void aLargeFileAppearsWholeOrNotAtAll() throws IOException {
        byte[] content = new byte[(8 << 20) + 1000];
        new Random(1).nextBytes(content);
        try (Upload abandoned = root.upload("large", Store.Mode.IF_ABSENT)) {
            abandoned.write(content);
        }
        try (Upload upload = root.upload("large", Store.Mode.IF_ABSENT)) {
            upload.write(content);
            assertThat(root.find("large")).isEmpty();
            upload.complete();
        }

        assertThat(Arrays.mismatch(root.read("large"), content)).isNegative();
        try (InputStream tail = root.stream("large", root.require("large"), content.length - 3)) {
            assertThat(tail.readAllBytes()).isEqualTo(Arrays.copyOfRange(content, content.length - 3, content.length));
        }
        root.replace("large", bytes("small"));
        assertThat(root.read("large")).isEqualTo(bytes("small"));
    }

    @Test
    void ofWritersThatRaceForANameOneSucceeds() throws Exception {
        assumeAtomic();
        int writers = 6;
        ExecutorService threads = Executors.newFixedThreadPool(writers);
        for (int round = 0; round < 15; round++) {
            String name = "log/" + round;
            CyclicBarrier start = new CyclicBarrier(writers);
            List<String> winners = new CopyOnWriteArrayList<>();
            for (Future<Object> done : threads.invokeAll(Collections.nCopies(writers, () -> {
                String own = Thread.currentThread().getName();
                start.await();
                try {
                    root.create(name, bytes(own));
                    return winners.add(own);
                } catch (FileAlreadyExistsException lost) {
                    return false;
                }
            }))) {
                done.get();
            }
            assertThat(winners).containsExactly(new String(root.read(name), UTF_8));
        }
        threads.shutdown();
    }

    @Test
    void noNameLeadsOutOfTheRoot() throws IOException {
        for (String name :
                List.of("../x", "a/../../x", "/etc/hostname", root + "-other/x", root + "/../x", "s3://other/x")) {
            assertThatThrownBy(() -> root.child("table").find(name)).as(name).hasMessageContaining("lies outside");
        }
        copier.copy(new Relation.Query("select 1 as id"), new TableName("..", "../größe 100%"), APPEND);

        assertThat(root.names("%2E.")).containsExactly("%2E.%2Fgröße 100%25");
    }

    @Test
    void aPartitionedTableIsMergedAndCheckpointed() throws IOException {
        try (Scenario job = new Scenario(
                TestStore.endpoint(
                        "jdbc:h2:" + scratch.resolve("source") + ";DATABASE_TO_LOWER=TRUE;DB_CLOSE_DELAY=1",
                        null,
                        null),
                UnaryOperator.identity(),
                scratch,
                DestinationConnector.find(endpoint))) {
            job.entry("write: merge, partitionBy: [part], deletionVectors: true")
                    .sql(
                            "CREATE TABLE subject (id integer PRIMARY KEY, part varchar, n integer)",
                            "INSERT INTO subject VALUES (1, 'a b:é', 0), (2, 'a b:é', 0), (3, NULL, 0)");
            job.run();
            String first = "target/_delta_log/" + "0".repeat(20) + ".json";
            root.replace(
                    first,
                    bytes(new String(root.read(first), UTF_8)
                            .replace("\"configuration\":{", "\"configuration\":{\"delta.checkpointInterval\":\"2\",")));
            for (int version = 1; version <= 3; version++) {
                job.sql("UPDATE subject SET n = n + 1 WHERE id = 1").run();
            }
            root.delete(first);

            assertThat(job.rows("id", "part", "n")).containsExactly("1 a b:é 3", "2 a b:é 0", "3 <null> 0");
            assertThat(job.verify()).isEmpty();
        }
    }

    /** @param commits by each process */
    protected void race(int processes, int commits) throws Exception {
        assumeAtomic();
        List<Process> racers = new ArrayList<>();
        for (int racer = 0; racer < processes; racer++) {
            racers.add(new ProcessBuilder(
                            Checkout.JAVA,
                            "-XX:TieredStopAtLevel=1",
                            "-Duser.language=ar",
                            "-Duser.country=EG",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Racer.class.getName(),
                            Json.toText(endpoint),
                            racer + "-",
                            Integer.toString(commits))
                    .redirectErrorStream(true)
                    .start());
        }
        for (Process racer : racers) {
            String output = new String(racer.getInputStream().readAllBytes(), UTF_8);
            assertThat(racer.waitFor()).as(output).isZero();
        }
        assertThat(rows()).hasSize(processes * commits).doesNotHaveDuplicates();
        assertThat(uncommitted()).isZero();
    }

    /** Appends rows one commit at a time, trying again whenever the fence turns it away. */
    static final class Racer {
        public static void main(String[] arguments) {
            DirectCopy copier = new DirectCopy(
                    scratchSource(), DestinationConnector.find(Json.parse(arguments[0], Endpoint.class)));
            for (int done = 0; done < Integer.parseInt(arguments[2]); ) {
                DirectCopy.Staged staged = null;
                try {
                    staged = copier.stage(
                            new Relation.Query("select '" + arguments[1] + done + "' as id"), TABLE, APPEND);
                    copier.commit(staged);
                    done++;
                } catch (LakeferryException e) {
                    if (e.problem().code() != ErrorCode.COMMIT_CONFLICT) {
                        throw e;
                    }
                    if (staged != null) {
                        copier.destination().abort(staged.load());
                    }
                }
            }
            copier.destination().close();
        }

        private Racer() {}
    }
}
