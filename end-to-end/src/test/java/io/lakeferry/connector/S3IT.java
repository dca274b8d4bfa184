package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.contract.ObjectStoreContract;
import io.lakeferry.fixture.S3Server;
import io.lakeferry.fixture.TestStore;
import io.lakeferry.storage.Store;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class S3IT extends ObjectStoreContract {
    @Override
    protected TestStore kind() {
        return TestStore.S3;
    }

    /** The chain starts with these properties, and so ends there. */
    @Test
    void theEnvironmentsCredentialsAreUsedOnlyWhenTheUrlAsks() throws IOException {
        Map<String, String> keys = Map.of(
                "aws.accessKeyId",
                S3Server.USER,
                "aws.secretAccessKey",
                S3Server.PASSWORD,
                "aws.disableEc2Metadata",
                "true");
        keys.forEach(System::setProperty);
        try (Store asked =
                        TestStore.open(TestStore.endpoint(endpoint.url() + "&authentication=environment", null, null));
                Store anonymous =
                        TestStore.open(TestStore.endpoint(endpoint.url() + "&authentication=anonymous", null, null))) {
            asked.probe();

            assertThatThrownBy(anonymous::probe).hasMessageContaining("denied access");
            assertThatThrownBy(() -> TestStore.open(TestStore.endpoint(endpoint.url(), null, null)))
                    .hasMessageContaining("exactly one way to log in");
        } finally {
            keys.keySet().forEach(System::clearProperty);
        }
    }
}
