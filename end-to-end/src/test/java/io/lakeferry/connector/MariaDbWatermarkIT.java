package io.lakeferry.connector;

import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.Target;
import io.lakeferry.contract.Vendor;
import io.lakeferry.contract.WatermarkContract;
import io.lakeferry.core.destination.Destination;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Target.class)
class MariaDbWatermarkIT extends WatermarkContract {
    MariaDbWatermarkIT(Target target) {
        super(target);
    }

    @Override
    protected Scenario scenario(Path directory, Destination destination) {
        return new Scenario(Vendor.MARIADB.emptySource(), directory, destination);
    }

    @Override
    protected String rowVersionType() {
        return "binary(8)";
    }

    @Override
    protected String caseInsensitiveTextType() {
        return "varchar(9) CHARACTER SET latin1 COLLATE latin1_general_ci";
    }
}
