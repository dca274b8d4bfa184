package io.lakeferry.core.job;

import java.util.List;

public record Job(String name, Endpoint source, Endpoint destination, List<TableEntry> tables) {
    public static final int MAX_TABLES = 5000;
}
