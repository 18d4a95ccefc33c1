package wheelslsp.agent;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;

/** Runs a query where the database itself refuses to write. JDBC's `setReadOnly` is only a hint, which several ignore. */
public final class ReadOnly {
    private static final String SQLITE_OPEN_READONLY = "1";
    /** A cursor takes one statement, and none that ends the transaction. */
    private static final String OPEN_CURSOR = "DO $$ DECLARE found refcursor := 'wheels_lsp'; "
            + "BEGIN OPEN found FOR EXECUTE current_setting('wheels_lsp.sql'); END $$";

    /** The URL by which a database in a file is opened for reading. It may add to `login`. */
    static String url(String url, DatabaseAddress address, Properties login) {
        if (address.kind().equals("SQLite")) {
            login.put("open_mode", SQLITE_OPEN_READONLY);
        }
        boolean isH2File = address.kind().equals("H2") && address.host() == null && !address.isInMemory();
        return isH2File ? url.replaceAll("(?i);(AUTO_SERVER\\w*|ACCESS_MODE_DATA|INIT)=[^;]*", "") + ";ACCESS_MODE_DATA=r" : url;
    }

    public static boolean canEnforce(Connection connection) throws SQLException {
        return switch (kindOf(connection)) {
            case "SQLite", "H2" -> connection.isReadOnly();
            case "PostgreSQL", "MySQL" -> true;
            default -> false;
        };
    }

    private static String kindOf(Connection connection) throws SQLException {
        return DatabaseAddress.of(connection.getMetaData().getURL()).kind();
    }

    /** As the client's `Rows`. The connection is left inside a transaction, and is good only for closing. */
    public static Map<String, Object> query(Connection connection, String sql, int limit) throws SQLException {
        String kind = kindOf(connection);
        if (!kind.equals("PostgreSQL")) {
            refuseSeveral(sql);
        }
        try (Statement statement = connection.createStatement()) {
            if (kind.equals("PostgreSQL")) {
                openCursor(connection, statement, sql);
                return rowsOf(statement.executeQuery("FETCH " + (limit + 1) + " FROM wheels_lsp"), limit);
            }
            if (kind.equals("MySQL")) {
                // Inside this kind of transaction, nothing can commit or change its mode.
                statement.execute("SET SESSION TRANSACTION READ ONLY");
                statement.execute("XA START '" + UUID.randomUUID() + "'");
            }
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setMaxRows(limit + 1);
            return rowsOf(statement.executeQuery(), limit);
        }
    }

    /** SQLite would run the first, and say nothing of the others. */
    private static void refuseSeveral(String sql) throws SQLException {
        SqlTokens tokens = new SqlTokens(sql);
        if (tokens.skipToNextStatement() && !tokens.isAtEnd()) {
            throw new SQLException("This is more than one statement.");
        }
    }

    private static void openCursor(Connection connection, Statement statement, String sql) throws SQLException {
        connection.setAutoCommit(false);
        statement.execute("SET TRANSACTION READ ONLY");
        try (PreparedStatement setter = connection.prepareStatement("SELECT set_config('wheels_lsp.sql', ?, true)")) {
            setter.setString(1, sql);
            setter.execute();
        }
        statement.execute(OPEN_CURSOR);
    }

    private static Map<String, Object> rowsOf(ResultSet found, int limit) throws SQLException {
        ResultSetMetaData metadata = found.getMetaData();
        List<String> columns = new ArrayList<>();
        for (int column = 1; column <= metadata.getColumnCount(); column++) {
            columns.add(metadata.getColumnLabel(column));
        }
        List<List<Object>> rows = new ArrayList<>();
        boolean hasMore = found.next();
        for (; hasMore && rows.size() < limit; hasMore = found.next()) {
            List<Object> row = new ArrayList<>();
            for (int column = 1; column <= columns.size(); column++) {
                row.add(valueAt(found, column));
            }
            rows.add(row);
        }
        return Map.of("columns", columns, "rows", rows, "truncated", hasMore);
    }

    /** Dates, JSON and the like stay as the database writes them. */
    private static Object valueAt(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        boolean isPlain = value == null || value instanceof Number || value instanceof Boolean || value instanceof byte[];
        return SqlValues.plain(isPlain ? value : value instanceof java.sql.Blob ? row.getBytes(column) : row.getString(column));
    }
}
