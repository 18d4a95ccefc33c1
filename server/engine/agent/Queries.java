package wheelslsp.agent;

import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The statements that the app has run, each with the line of its own code that ran it. */
public final class Queries {
    private static final int MAX_ENTRIES = 1000;
    private static final int MAX_SQL_LENGTH = 8000;
    private static final Pattern LITERAL = Pattern.compile("'[^']*+'|\\b\\d++");

    /** All runs of one statement from one line. */
    static final class Entry {
        String sql;
        List<Object> parameters;
        Sources.Place place;
        int count;
        long rows;
        long nanos;
        boolean wrote;
    }

    private record Key(String shape, Sources.Place place) {}

    private static final Map<Key, Entry> entries = new LinkedHashMap<>();

    static Connection wrap(Connection connection) {
        return Proxies.of(Connection.class, (method, arguments) -> {
            Object result = Proxies.passOn(connection, method, arguments);
            if (!(result instanceof Statement statement)) {
                return result;
            }
            String sql = arguments.length > 0 && arguments[0] instanceof String text ? text : "";
            return Proxies.of(method.getReturnType(), new RecordedStatement(statement, sql));
        });
    }

    /** Counts one run. Statements that differ only in their literals are the same. */
    static Entry begin(String whole, List<Object> parameters) {
        String sql = whole.substring(0, Math.min(whole.length(), MAX_SQL_LENGTH));
        Key key = new Key(LITERAL.matcher(sql).replaceAll("?"), Sources.runningLine().orElse(null));
        synchronized (entries) {
            if (entries.size() >= MAX_ENTRIES && !entries.containsKey(key)) {
                key = new Key("", null);
                sql = "(Statements after the first " + MAX_ENTRIES + " different ones)";
                parameters = List.of();
            }
            Entry entry = entries.computeIfAbsent(key, unseen -> new Entry());
            if (entry.count++ == 0) {
                entry.sql = sql;
                entry.parameters = parameters;
                entry.place = key.place;
            }
            return entry;
        }
    }

    /** Those since the last call, in the order of their first runs, as the client's `Query`. */
    public static List<Map<String, Object>> take() {
        List<Map<String, Object>> taken = new ArrayList<>();
        synchronized (entries) {
            entries.values().forEach(entry -> taken.add(describe(entry)));
            entries.clear();
        }
        return taken;
    }

    private static Map<String, Object> describe(Entry entry) {
        Map<String, Object> query = new LinkedHashMap<>();
        query.put("sql", entry.sql);
        query.put("params", entry.parameters);
        query.put("rows", entry.rows);
        query.put("micros", entry.nanos / 1000);
        query.put("count", entry.count);
        query.put("wrote", entry.wrote);
        if (entry.place != null) {
            query.put("path", entry.place.path());
            query.put("line", entry.place.line());
        }
        return query;
    }
}
