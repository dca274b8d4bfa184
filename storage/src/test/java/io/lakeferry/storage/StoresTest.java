package io.lakeferry.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.job.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** None of these opens a connection. */
class StoresTest {
    private static final String GUID = "0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0";

    private static Endpoint endpoint(String url, String user, String password) {
        return new Endpoint("destination", url, user, password, "/jobs");
    }

    private static Store open(String url, String user, String password) {
        return Stores.open(StoreUrl.parse(url), endpoint(url, user, password), Stores.Links.WITHIN_ROOT);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "abfss://c@a.dfs.core.windows.net/x%20y/ | https://a.blob.core.windows.net/c/x%20y/t/f",
                "abfs://c@A.blob.core.chinacloudapi.cn | https://a.blob.core.chinacloudapi.cn/c/t/f",
                "abfss://sales@onelake.dfs.fabric.microsoft.com/Gold.Lakehouse/Tables | https://onelake.blob.fabric.microsoft.com/sales/Gold.Lakehouse/Tables/t/f",
                "abfss://" + GUID + "@onelake.dfs.fabric.microsoft.com/" + GUID
                        + "/Files/in | https://onelake.blob.fabric.microsoft.com/" + GUID + "/" + GUID + "/Files/in/t/f"
            })
    void azureIsWrittenThroughItsBlobEndpoint(String url, String blob) {
        assertThat(AzureAddress.of(StoreUrl.parse(url)).blob("t/f")).isEqualTo(blob);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "abfss://c@a.dfs.core.windows.net/x | | | exactly one way to log in",
                "abfss://c@a.dfs.core.windows.net/x?authentication=default | | | managedIdentity or workloadIdentity",
                "abfss://c@a.dfs.core.windows.net/x | client | hunter2 | needs its tenant",
                "abfss://c@a.dfs.core.windows.net/x | | AccountName=a;AccountKey=hunter2 | not a connection string",
                "abfss://c@a.dfs.core.windows.net/x?sv=1&sig=hunter2 | | | Give it as the password",
                "abfss://c@a.dfs.core.windows.net/x?endpoint=http://127.0.0.1 | | a2V5 | needs a port",
                "abfss://c@a.dfs.core.windows.net/x/../y | | a2V5 | holds . or ..",
                "abfss://a.dfs.core.windows.net/c | | a2V5 | names no container",
                "abfss://My Space@onelake.dfs.fabric.microsoft.com/a.Lakehouse/Tables | | a2V5 | GUIDs",
                "abfss://w@onelake.dfs.fabric.microsoft.com/a.Lakehouse | | a2V5 | Tables or Files",
                "s3://bucket/x | id | | exactly one way to log in",
                "s3://id:hunter2@bucket/x | | | names no bucket",
                "s3://bucket/x?regoin=eu | id | hunter2 | unknown option 'regoin'",
                "s3://bucket/x?endpoint=host | id | hunter2 | not an address",
                "s3://bucket/100% | id | hunter2 | %25"
            })
    void aWrongConnectionIsRefusedWithoutItsSecret(String url, String user, String password, String message) {
        assertThatThrownBy(() -> open(url, user, password))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "abfss://w@onelake.dfs.fabric.microsoft.com/Sales.Warehouse/Tables",
                "jdbc:sqlserver://abc-def.datawarehouse.fabric.microsoft.com:1433;database=Sales"
            })
    void aWarehouseIsNoDestination(String url) {
        assertThatThrownBy(() -> DestinationConnector.find(endpoint(url, null, null)))
                .hasMessageContainingAll("Fabric Warehouse", "NAME.Lakehouse/Tables");
    }

    @Test
    void aLocalFolderKeepsAQuestionMarkInItsName() {
        assertThat(open("./why?a=b", null, null).locate("t")).isEqualTo("/jobs/why?a=b/t");
        assertThat(open("file:///data/a%20b+c", null, null).locate("")).isEqualTo("/data/a b+c");
    }

    @Test
    void aLinkIsFollowedOnlyWithinTheRoot(@TempDir Path directory) throws IOException {
        Path root = Files.createDirectories(directory.resolve("root"));
        Files.createSymbolicLink(root.resolve("near"), Files.writeString(root.resolve("file"), "in"));
        Files.createSymbolicLink(
                root.resolve("far"),
                Files.writeString(directory.resolve("file"), "out").getParent());
        Folder folder = new Folder(open(root.toString(), null, null));

        assertThat(folder.read("near")).asString(UTF_8).isEqualTo("in");
        assertThatThrownBy(() -> folder.read("far/file")).hasMessageContaining("lies outside");
        assertThatThrownBy(() -> folder.create("far/new/file", new byte[0])).hasMessageContaining("lies outside");
    }
}
