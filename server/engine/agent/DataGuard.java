package wheelslsp.agent;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stops a migration before it drops a table or a column that held data, unless the user has agreed to that. */
public final class DataGuard {
    /** Null while nothing is watched. */
    private static List<?> agreed;
    private static final Map<DatabaseAddress, Holdings> holdings = new HashMap<>();
    private static final List<String> prevented = new ArrayList<>();

    /** What these statements would destroy. None of them is run. */
    public static List<String> rehearse(Connection connection, List<?> statements) throws SQLException {
        Holdings before = new Holdings(connection);
        List<String> losses = new ArrayList<>();
        for (Object sql : statements) {
            losses.addAll(follow(before, sql.toString(), connection));
        }
        return losses;
    }

    /** Begins a run, in which only `agreedLosses` may go. */
    public static synchronized void watch(List<?> agreedLosses) {
        agreed = agreedLosses;
    }

    /** What the statement that was stopped would have destroyed. */
    public static synchronized List<String> prevented() {
        return new ArrayList<>(prevented);
    }

    public static synchronized void end() {
        agreed = null;
        holdings.clear();
        prevented.clear();
    }

    private static List<String> follow(Holdings holdings, String sql, Connection connection) throws SQLException {
        List<String> losses = new ArrayList<>();
        for (Ddl.Change change : Ddl.changesIn(sql)) {
            losses.addAll(holdings.follow(change, connection));
        }
        return losses;
    }

    static synchronized void check(String sql, Connection connection, DatabaseAddress address) throws SQLException {
        if (agreed == null) {
            return;
        }
        if (prevented.isEmpty()) {
            if (!holdings.containsKey(address)) {
                holdings.put(address, new Holdings(connection));
            }
            prevented.addAll(follow(holdings.get(address), sql, connection));
            prevented.removeAll(agreed);
        }
        // Also for each later statement, since a migration may catch the exception and go on.
        if (!prevented.isEmpty()) {
            throw new SQLException("Nobody agreed to drop " + String.join(", ", prevented) + ".");
        }
    }
}
