package wheelslsp.agent;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The tables of one database that held rows when a run began, followed through its renames. */
final class Holdings {
    private static final String[] TABLE_TYPES = {"TABLE", "BASE TABLE", "PARTITIONED TABLE"};
    private static final Set<String> SYSTEM_SCHEMAS = Set.of("information_schema", "sys");

    /** `name` is the original one. `columns` leads from each present name, in lower case, to the original one. */
    private record Table(String schema, String name, Map<String, String> columns) {}

    /** By their present names, in lower case. */
    private final Map<String, Table> tables = new TreeMap<>();
    private final String catalog;
    private final String quote;

    Holdings(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        catalog = connection.getCatalog();
        quote = database.getIdentifierQuoteString();
        List<Table> all = new ArrayList<>();
        try (ResultSet rows = database.getTables(catalog, null, "%", TABLE_TYPES)) {
            while (rows.next()) {
                all.add(new Table(rows.getString("TABLE_SCHEM"), rows.getString("TABLE_NAME"), new HashMap<>()));
            }
        }
        for (Table table : all) {
            boolean isSystem = table.schema != null && SYSTEM_SCHEMAS.contains(lower(table.schema));
            if (!isSystem && hasRow(connection, "SELECT * FROM " + quoted(table), table.columns, false)) {
                tables.putIfAbsent(lower(table.name), table);
            }
        }
    }

    /** Follows `change`, and returns the tables and columns, by their original names, whose data it destroys. */
    List<String> follow(Ddl.Change change, Connection connection) throws SQLException {
        if (change.kind() == Ddl.Kind.DROP_SCHEMA) {
            List<Table> inside = tables.values().stream().filter(table -> isIn(table, change.table())).toList();
            tables.values().removeAll(inside);
            return inside.stream().map(Table::name).toList();
        }
        Table table = tables.get(change.table());
        if (table == null) {
            return List.of();
        }
        switch (change.kind()) {
            case DROP_TABLE -> {
                return List.of(tables.remove(change.table()).name);
            }
            case RENAME_TABLE -> tables.put(change.newName(), tables.remove(change.table()));
            case RENAME_COLUMN -> table.columns.put(change.newName(), table.columns.remove(change.column()));
            default -> {
                String column = table.columns.remove(change.column());
                // What has been renamed has no name that holds both in a rehearsal and in the run.
                boolean isRenamed = !change.table().equalsIgnoreCase(table.name) || !change.column().equalsIgnoreCase(column);
                if (column != null && (isRenamed || holdsValue(connection, table, column))) {
                    return List.of(table.name + "." + column);
                }
            }
        }
        return List.of();
    }

    private boolean isIn(Table table, String schema) {
        return schema.isEmpty() || schema.equalsIgnoreCase(table.schema) || schema.equalsIgnoreCase(catalog);
    }

    private boolean holdsValue(Connection connection, Table table, String column) throws SQLException {
        String name = quoted(table);
        String sql = "SELECT 1 FROM " + name + " WHERE " + name + "." + quoted(column) + " IS NOT NULL";
        return hasRow(connection, sql, new HashMap<>(), true);
    }

    /** Also notes the result's columns. */
    private static boolean hasRow(Connection connection, String sql, Map<String, String> columns, boolean ifItFails)
            throws SQLException {
        // There, a statement that fails would spoil the migration's transaction.
        boolean isPostgres = connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
        Savepoint before = isPostgres && !connection.getAutoCommit() ? connection.setSavepoint() : null;
        try (Statement statement = connection.createStatement()) {
            statement.setMaxRows(1);
            ResultSet rows = statement.executeQuery(sql);
            for (int index = 1; index <= rows.getMetaData().getColumnCount(); index++) {
                String column = rows.getMetaData().getColumnName(index);
                columns.put(lower(column), column);
            }
            return rows.next();
        } catch (SQLException unreadable) {
            return ifItFails;
        } finally {
            if (before != null) {
                connection.rollback(before);
                connection.releaseSavepoint(before);
            }
        }
    }

    private String quoted(Table table) {
        return (table.schema == null ? "" : quoted(table.schema) + ".") + quoted(table.name);
    }

    private String quoted(String name) {
        return quote + name.replace(quote, quote + quote) + quote;
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
