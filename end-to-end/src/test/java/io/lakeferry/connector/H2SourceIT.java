package io.lakeferry.connector;

import io.lakeferry.contract.SourceContract;
import io.lakeferry.contract.TypeCase;
import io.lakeferry.core.job.Endpoint;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

class H2SourceIT extends SourceContract {
    private static final String URL = "jdbc:h2:mem:contract;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE";

    @Override
    protected Endpoint endpoint() {
        execute();
        return new Endpoint("source", URL, "reader", "secret", "/");
    }

    @Override
    protected void execute(String... statements) {
        try (Connection connection = DriverManager.getConnection(URL, "reader", "secret");
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    protected List<TypeCase> types() {
        return TypeCase.load("h2.txt");
    }

    @Override
    protected List<TypeCase> refusedValues() {
        return List.of(
                new TypeCase("date", "DATE '99999999-01-01'", "date", "a date"),
                new TypeCase("timestamp", "TIMESTAMP '300000-01-01 00:00:00'", "timestamp", "a time"),
                new TypeCase("varchar(5)", "U&'\\D800'", "", "not valid Unicode"));
    }

    @Override
    protected String longTextType() {
        return "clob";
    }
}
