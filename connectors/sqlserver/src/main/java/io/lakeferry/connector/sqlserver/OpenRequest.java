package io.lakeferry.connector.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import io.lakeferry.connector.jdbc.write.RowBytes;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The request that a connection is sending. The driver keeps it to itself, so an upgrade must recheck these three names. */
final class OpenRequest {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final Field CHANNEL;
    private static final Method WRITER;
    private static final Method WRITE;

    static {
        try {
            CHANNEL = SQLServerConnection.class.getDeclaredField("tdsChannel");
            WRITER = CHANNEL.getType().getDeclaredMethod("getWriter");
            WRITE = WRITER.getReturnType().getDeclaredMethod("writeBytes", byte[].class, int.class, int.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the SQL Server driver is not the one that Lakeferry ships with", e);
        }
        List.of(CHANNEL, WRITER, WRITE).forEach(member -> member.setAccessible(true));
    }

    private OpenRequest() {}

    static void append(Connection connection, RowBytes content) throws SQLException {
        byte[] buffer = new byte[BUFFER_BYTES];
        try {
            Object writer = WRITER.invoke(CHANNEL.get(connection.unwrap(SQLServerConnection.class)));
            for (int count; (count = content.read(buffer, 0, buffer.length)) >= 0; ) {
                WRITE.invoke(writer, buffer, 0, count);
            }
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
