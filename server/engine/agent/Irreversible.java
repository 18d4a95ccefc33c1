package wheelslsp.agent;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses the statements that a database could not roll back. */
public final class Irreversible {
    private static final Set<String> ROLLS_BACK_DEFINITIONS = Set.of("PostgreSQL", "SQLite", "SQL Server");
    private static final Set<String> READS = Set.of("select", "values", "table", "show", "explain", "describe", "desc", "(");
    private static final Set<String> CHANGES_ROWS = Set.of("insert", "update", "delete", "merge", "replace", "with");
    /** MySQL itself stops one of these that would commit. */
    private static final Set<String> WATCHED_BY_MYSQL = Set.of("set", "call", "do", "{");
    private static final Set<String> CONTROLS_TRANSACTION = Set.of("commit", "end", "rollback", "abort", "begin", "start");
    /** Each database has forms of strings and comments that {@link SqlTokens} reads otherwise, so this ignores them all. */
    private static final Pattern LATER_COMMIT = Pattern.compile("(?i);\\s*+(commit|rollback|end\\s*+(?:;|$)|(?:drop|truncate|alter)\\s++table)");
    /** SQL Server needs no semicolon between statements. */
    private static final Set<String> ENDS_TRANSACTION = Set.of("commit", "rollback");
    private static final Set<String> SETS_SEQUENCE = Set.of("setval");
    /** A table of another database can be reached only through that database's name. */
    private static final String TABLES_WITHOUT_TRANSACTIONS = "SELECT t.table_name, t.table_schema, t.table_schema = database() "
            + "FROM information_schema.tables t "
            + "JOIN information_schema.engines e ON e.engine = t.engine WHERE e.transactions <> 'YES' "
            + "AND t.table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')";

    private static volatile String lastRefusal = "";

    private final String kind;
    /** In lower case. */
    private final Set<String> tablesWithoutTransactions = new HashSet<>();
    /** The other databases that have such a table, in lower case. */
    private final Set<String> otherDatabases = new HashSet<>();

    Irreversible(String kind, Connection connection) throws SQLException {
        this.kind = kind;
        if (kind.equals("MySQL")) {
            try (Statement statement = connection.createStatement(); ResultSet tables = statement.executeQuery(TABLES_WITHOUT_TRANSACTIONS)) {
                while (tables.next()) {
                    if (tables.getBoolean(3)) {
                        tablesWithoutTransactions.add(tables.getString(1).toLowerCase(Locale.ROOT));
                    } else {
                        otherDatabases.add(tables.getString(2).toLowerCase(Locale.ROOT));
                    }
                }
            }
        }
    }

    /** Why a statement was refused since the last call, or "". */
    public static String takeRefusal() {
        String refusal = lastRefusal;
        lastRefusal = "";
        return refusal;
    }

    void refuse(String sql) throws SQLException {
        SqlTokens tokens = new SqlTokens(sql);
        while (!tokens.isAtEnd()) {
            if (!tokens.take(";")) {
                refuseStatement(tokens);
            }
        }
        Matcher later = LATER_COMMIT.matcher(sql);
        while (later.find()) {
            boolean isDefinition = later.group(1).toLowerCase(Locale.ROOT).endsWith("table");
            if (!isDefinition || !ROLLS_BACK_DEFINITIONS.contains(kind)) {
                throw refusal("`" + later.group(1) + "`");
            }
        }
    }

    /** Moves to the end of the statement. */
    private void refuseStatement(SqlTokens tokens) throws SQLException {
        boolean reads = tokens.isAtAny(READS);
        boolean mayRunRoutine = kind.equals("MySQL") && tokens.isAtAny(WATCHED_BY_MYSQL);
        boolean isReversible = ROLLS_BACK_DEFINITIONS.contains(kind)
                ? !tokens.isAtAny(CONTROLS_TRANSACTION) || kind.equals("SQL Server")
                : reads || tokens.isAtAny(CHANGES_ROWS) || (mayRunRoutine && tablesWithoutTransactions.isEmpty());
        if (!isReversible) {
            throw refusal("`" + tokens.text().toUpperCase(Locale.ROOT) + "`");
        }
        for (; !tokens.isAtEnd() && !tokens.take(";"); tokens.skip()) {
            if ((kind.equals("SQL Server") && tokens.isAtAny(ENDS_TRANSACTION)) || tokens.isAtAny(SETS_SEQUENCE)) {
                throw refusal("`" + tokens.text().toUpperCase(Locale.ROOT) + "`");
            }
            if (!reads && tablesWithoutTransactions.contains(tokens.text().toLowerCase(Locale.ROOT))) {
                throw refusal("a change to `" + tokens.text() + "`, whose storage engine has no transactions,");
            }
            if (!reads && tokens.isAtQualifier() && otherDatabases.contains(tokens.text().toLowerCase(Locale.ROOT))) {
                throw refusal("a change in `" + tokens.text() + "`, which has tables without transactions,");
            }
        }
    }

    private SQLException refusal(String what) {
        lastRefusal = "On " + kind + ", " + what + " could not be rolled back, so it was not run.";
        Isolation.warn(lastRefusal);
        return new SQLException(lastRefusal);
    }
}
