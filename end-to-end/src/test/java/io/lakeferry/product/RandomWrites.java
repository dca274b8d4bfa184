package io.lakeferry.product;

import io.lakeferry.contract.Scenario;
import io.lakeferry.fixture.TestDatabase;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A seeded application: each transaction leaves the sum of the balances at zero. */
final class RandomWrites {
    private final TestDatabase database;
    private final Random random;
    private final List<Integer> keys = new ArrayList<>();
    private int nextKey;
    private int addedColumns;

    RandomWrites(TestDatabase database, long seed) {
        this.database = database;
        this.random = new Random(seed);
        database.execute("CREATE TABLE account (id integer PRIMARY KEY, balance integer NOT NULL, notes text)");
    }

    void transact() throws SQLException {
        int draw = random.nextInt(300);
        if (draw == 0) {
            database.execute("TRUNCATE TABLE account");
            keys.clear();
        } else if (draw == 1 && addedColumns < 20) {
            database.execute("ALTER TABLE account ADD extra" + ++addedColumns + " integer");
        } else {
            List<Integer> before = List.copyOf(keys);
            try (Connection connection = database.connect()) {
                connection.setAutoCommit(false);
                for (int count = 1 + random.nextInt(5); count > 0; count--) {
                    Scenario.execute(connection, change());
                }
                if (random.nextInt(10) > 0) {
                    connection.commit();
                } else {
                    connection.rollback();
                    keys.clear();
                    keys.addAll(before);
                }
            }
        }
    }

    private String[] change() {
        int draw = keys.size() < 2 ? 0 : random.nextInt(7);
        Collections.shuffle(keys, random);
        int amount = random.nextInt(100);
        return switch (draw) {
            case 0, 1 -> {
                keys.add(++nextKey);
                yield new String[] {
                    "INSERT INTO account (id, balance, notes) VALUES (" + nextKey + ", 0, " + notes() + ")"
                };
            }
            case 2 ->
                new String[] {add(keys.get(0), Integer.toString(amount)), add(keys.get(1), Integer.toString(-amount))};
            case 3 -> new String[] {"UPDATE account SET id = " + ++nextKey + " WHERE id = " + keys.set(0, nextKey)};
            case 4 -> new String[] {"UPDATE account SET notes = " + notes() + " WHERE id = " + keys.get(0)};
            case 5 ->
                new String[] {
                    "UPDATE account SET "
                            + (addedColumns == 0 ? "balance = balance" : "extra" + addedColumns + " = " + amount)
                            + " WHERE id = " + keys.get(0)
                };
            default -> {
                int key = keys.remove(0);
                yield new String[] {
                    add(
                            keys.get(0),
                            "(SELECT max(balance) FROM (SELECT balance FROM account WHERE id = " + key
                                    + " LIMIT 1) closed)"),
                    "DELETE FROM account WHERE id = " + key
                };
            }
        };
    }

    private static String add(int key, String amount) {
        return "UPDATE account SET balance = balance + " + amount + " WHERE id = " + key;
    }

    /** The large ones are stored apart from their row. */
    private String notes() {
        return random.nextInt(4) == 0
                ? "NULL"
                : "'" + new BigInteger(random.nextBoolean() ? 20_000 : 40, random).toString(32) + "'";
    }
}
