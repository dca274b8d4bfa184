package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.contract.ObjectStoreContract;
import io.lakeferry.fixture.Azurite;
import io.lakeferry.fixture.TestStore;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.Store;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class AzuriteIT extends ObjectStoreContract {
    @Override
    protected TestStore kind() {
        return TestStore.AZURITE;
    }

    @Test
    void aSasTokenAllowsWhatItGrants() throws IOException {
        try (Store writer = TestStore.open(TestStore.endpoint(endpoint.url(), null, "?" + Azurite.sas("rwdlc")));
                Store reader = TestStore.open(TestStore.endpoint(endpoint.url(), null, Azurite.sas("rl")))) {
            writer.probe();
            new Folder(writer).create("file", new byte[] {7});

            assertThat(new Folder(reader).names("")).containsExactly("file");
            assertThat(new Folder(reader).read("file")).containsExactly(7);
            assertThatThrownBy(reader::probe)
                    .hasMessageContaining("denied access")
                    .hasMessageNotContaining("sig");
        }
    }
}
