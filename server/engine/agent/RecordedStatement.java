package wheelslsp.agent;

import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Stands for a statement, and tells {@link Queries} what it ran, with which values, and how many rows that touched. */
final class RecordedStatement implements Proxies.Handler {
    private static final Set<String> CHANGES_ROWS = Set.of("insert", "update", "delete", "merge", "replace");
    private static final Set<String> CHANGES_TABLES = Set.of("create", "alter", "drop", "truncate", "rename");

    private final Statement statement;
    private final Map<Integer, Object> parameters = new TreeMap<>();
    private String sql;
    private Queries.Entry entry;
    private boolean isCounted;

    RecordedStatement(Statement statement, String preparedSql) {
        this.statement = statement;
        this.sql = preparedSql;
    }

    @Override
    public Object handle(Method method, Object[] arguments) throws Throwable {
        String name = method.getName();
        boolean takesSql = name.startsWith("execute") || name.equals("addBatch");
        if (takesSql && arguments.length > 0 && arguments[0] instanceof String text) {
            sql = text;
        } else if (name.startsWith("set") && arguments.length > 1 && arguments[0] instanceof Integer position) {
            parameters.put(position, name.equals("setNull") ? null : SqlValues.plain(arguments[1]));
        }
        if (name.startsWith("execute")) {
            return counted(execute(method, arguments));
        }
        Object result = Proxies.passOn(statement, method, arguments);
        boolean givesRows = name.equals("getResultSet") || name.endsWith("UpdateCount");
        return entry != null && givesRows ? counted(result) : result;
    }

    private Object execute(Method method, Object[] arguments) throws Throwable {
        entry = Queries.begin(sql, new ArrayList<>(parameters.values()));
        isCounted = false;
        long started = System.nanoTime();
        try {
            Object result = Proxies.passOn(statement, method, arguments);
            entry.wrote |= startsWith(CHANGES_TABLES);
            return result;
        } finally {
            entry.nanos += System.nanoTime() - started;
        }
    }

    private Object counted(Object result) {
        if (result instanceof ResultSet rows) {
            return counting(rows, entry, startsWith(CHANGES_ROWS));
        }
        long changed = result instanceof Number count ? count.longValue()
                : result instanceof int[] counts ? Arrays.stream(counts).map(count -> Math.max(count, 1)).sum() : 0;
        if (changed > 0 && !isCounted) {
            isCounted = true;
            entry.rows += changed;
            entry.wrote = true;
        }
        return result;
    }

    /** A statement that changes rows can return them too. */
    private static ResultSet counting(ResultSet rows, Queries.Entry entry, boolean changesRows) {
        return Proxies.of(ResultSet.class, (method, arguments) -> {
            Object result = Proxies.passOn(rows, method, arguments);
            if (method.getName().equals("next") && (Boolean) result) {
                entry.rows++;
                entry.wrote |= changesRows;
            }
            return result;
        });
    }

    private boolean startsWith(Set<String> words) {
        return new SqlTokens(sql.substring(0, Math.min(sql.length(), 1000))).isAtAny(words);
    }
}
