package io.lakeferry.cli;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Endpoint;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;

/** The folder in which a server keeps its state, its broker's files and its secrets. One process uses it at a time. */
record ServerFolder(Path path, FileChannel lock) {
    static ServerFolder open(Path typed) {
        Path path = typed.toAbsolutePath().normalize();
        try {
            if (path.toString().contains(";")) {
                throw new IOException("H2 cannot have a semicolon in its path");
            }
            // A folder of its own within, so that the one that the user named keeps its permissions.
            Path own = Files.createDirectories(path).resolve("server");
            Files.createDirectories(
                    own, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            FileChannel lock =
                    FileChannel.open(own.resolve("owner.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                throw new IOException("another server is using it");
            }
            return new ServerFolder(own, lock);
        } catch (IOException e) {
            throw unusable(path, e);
        }
    }

    /** Random at the first call, and the same ever after. */
    String secret(String name) {
        if (!Files.exists(path.resolve(name))) {
            write(name, UUID.randomUUID() + "" + UUID.randomUUID());
        }
        return Endpoint.secretFile(path.toString(), name);
    }

    Path write(String name, String content) {
        try {
            Path temporary = Files.writeString(
                    Files.createTempFile(path, name, null),
                    content + "\n",
                    StandardOpenOption.WRITE,
                    StandardOpenOption.SYNC);
            return Files.move(temporary, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw unusable(path, e);
        }
    }

    private static LakeferryException unusable(Path path, IOException failure) {
        return ErrorCode.INVALID_SETTING.exception(
                "cannot keep the server's state in " + path + ": " + FileErrors.reason(failure),
                "Name another folder.");
    }
}
