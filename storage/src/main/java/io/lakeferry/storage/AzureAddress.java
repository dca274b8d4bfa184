package io.lakeferry.storage;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where in Azure a store is. In OneLake the container is a workspace.
 *
 * @param emulator a server that takes the account as the first part of its paths, in place of Azure
 */
record AzureAddress(
        String container,
        String host,
        String root,
        @Nullable URI emulator) {
    private static final Pattern SYNTAX =
            Pattern.compile("(?is)abfss?://([^@/]+)@([a-z0-9.-]+?)\\.(?:dfs|blob)\\.([a-z0-9.-]+)(/.*)?");

    static AzureAddress of(StoreUrl url) {
        Matcher parts = SYNTAX.matcher(url.location());
        if (!parts.matches()) {
            throw StoreUrl.invalid(
                    "the url names no container and account",
                    "Write abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/FOLDER, or abfss://WORKSPACE@onelake.dfs.fabric.microsoft.com/NAME.Lakehouse/Tables.");
        }
        URI emulator = url.address("endpoint").orElse(null);
        AzureAddress address = new AzureAddress(
                parts.group(1),
                (parts.group(2) + ".dfs." + parts.group(3)).toLowerCase(Locale.ROOT),
                StoreUrl.root(requireNonNullElse(parts.group(4), "")),
                emulator);
        if (!address.container().matches("[\\w$-]+")) {
            throw StoreUrl.invalid(
                    "the name before the url's @ has spaces or signs",
                    "For such a workspace, give the GUIDs of both it and the lakehouse.");
        }
        if (address.isOneLake()
                && !address.root()
                        .matches("(?s)([^/]+\\.\\w+|\\p{XDigit}{8}-[\\p{XDigit}-]{27})/(Tables|Files)(/.*)?")) {
            throw StoreUrl.invalid(
                    "the url is not within a lakehouse's Tables or Files",
                    "End it in /NAME.Lakehouse/Tables or /GUID/Tables, or in /Files.");
        }
        // ABFS would ignore such an endpoint, and send the credentials to Azure.
        if (emulator != null && (emulator.getPort() < 0 || !emulator.getPath().isEmpty())) {
            throw StoreUrl.invalid(
                    "the url's endpoint needs a port, and no path",
                    "Write, for example, endpoint=http://127.0.0.1:10000.");
        }
        return address;
    }

    boolean isOneLake() {
        return host.endsWith(".fabric.microsoft.com");
    }

    String location() {
        return Folder.join("abfss://" + container + "@" + host, root);
    }

    /** The URL of a file in the Blob API. */
    String blob(String path) {
        String account = emulator == null
                ? "https://" + host.replaceFirst("\\.dfs\\.", ".blob.")
                : emulator + "/" + host.substring(0, host.indexOf('.'));
        return account + "/" + container + "/" + StoreUrl.escape(Folder.join(root, path));
    }
}
