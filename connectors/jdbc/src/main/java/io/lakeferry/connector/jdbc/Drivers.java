package io.lakeferry.connector.jdbc;

import io.lakeferry.core.Providers;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The JDBC drivers that ship, and those in the jars that the operator has added. */
final class Drivers {
    private static final String FOLDER_VARIABLE = "LAKEFERRY_DRIVERS";
    private static @Nullable List<Driver> added;

    private Drivers() {}

    static Optional<Driver> find(String url) {
        return Providers.of(Driver.class)
                .filter(driver -> accepts(driver, url))
                .findFirst()
                .or(() ->
                        added().stream().filter(driver -> accepts(driver, url)).findFirst());
    }

    private static boolean accepts(Driver driver, String url) {
        try {
            return driver.acceptsURL(url);
        } catch (SQLException e) {
            return false;
        }
    }

    private static synchronized List<Driver> added() {
        String folder = System.getenv(FOLDER_VARIABLE);
        if (added == null) {
            added = folder == null || folder.isEmpty() ? List.of() : load(folder);
        }
        return added;
    }

    /** The jars see the JDK and each other, but none of Lakeferry's libraries, whose versions may differ from theirs. */
    private static List<Driver> load(String folder) {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of(folder), "*.[jJ][aA][rR]")) {
            List<URL> urls = new ArrayList<>();
            for (Path jar : jars) {
                urls.add(jar.toUri().toURL());
            }
            ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            return ServiceLoader.load(Driver.class, loader).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (IOException | InvalidPathException e) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "cannot read the folder " + folder + ": " + FileErrors.reason(e),
                    "Set " + FOLDER_VARIABLE + " to the folder that holds the drivers' jars.");
        } catch (ServiceConfigurationError | LinkageError e) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "a driver in " + folder + " cannot be loaded: " + e.getMessage(),
                    "Use a driver for this version of Java, and put the jars that it needs beside it.");
        }
    }
}
