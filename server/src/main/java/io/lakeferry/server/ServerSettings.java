package io.lakeferry.server;

import io.lakeferry.core.error.ErrorCode;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** @param retention how long runs and their statistics are kept */
public record ServerSettings(Duration retention) {
    @Singleton
    static class Reader {
        @Produces
        @Singleton
        ServerSettings read(@ConfigProperty(name = "lakeferry.retention") Duration retention) {
            if (retention.compareTo(Duration.ofMinutes(1)) < 0) {
                throw ErrorCode.INVALID_SETTING.exception(
                        "LAKEFERRY_RETENTION is less than a minute", "Give a length with its unit, such as 30d.");
            }
            return new ServerSettings(retention);
        }
    }
}
