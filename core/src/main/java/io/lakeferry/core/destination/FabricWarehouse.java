package io.lakeferry.core.destination;

import io.lakeferry.core.error.ErrorCode;
import java.util.regex.Pattern;

/** A Warehouse keeps its own Delta log, and its T-SQL lacks what a commit here needs. */
final class FabricWarehouse {
    private static final Pattern ADDRESS = Pattern.compile(
            "(?is)jdbc:sqlserver:.*\\.datawarehouse\\.(fabric\\.microsoft\\.com|pbidedicated\\.windows\\.net).*"
                    + "|abfss?://[^/]*\\.fabric\\.microsoft\\.com/+[^/?]+\\.(data)?warehouse([/?].*)?");

    private FabricWarehouse() {}

    static void refuse(String url) {
        if (ADDRESS.matcher(url).matches()) {
            throw ErrorCode.INVALID_JOB.exception(
                    "a Fabric Warehouse or SQL analytics endpoint cannot be a destination",
                    "Write to a lakehouse, abfss://WORKSPACE@onelake.dfs.fabric.microsoft.com/NAME.Lakehouse/Tables;"
                            + " a Warehouse in that workspace can query its tables by their three-part names.");
        }
    }
}
