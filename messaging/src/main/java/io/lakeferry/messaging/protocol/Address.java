package io.lakeferry.messaging.protocol;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * A worker. Records for it go to the partition {@code lane} under the key {@code name}. Workers join no consumer
 * group, so one that comes or goes disturbs no other; those that share a lane skip each other's records.
 */
public record Address(Role role, String name, int lane) {
    @JsonCreator
    public static Address parse(String text) {
        String[] parts = text.split("/", -1);
        return new Address(Role.valueOf(parts[0]), parts[1], Integer.parseInt(parts[2]));
    }

    @JsonValue
    @Override
    public String toString() {
        return role + "/" + name + "/" + lane;
    }
}
