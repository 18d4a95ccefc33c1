package wheelslsp.agent;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;

/** What the app takes for a connection of its own. Its transactions are savepoints in that of a {@link Rollback}. */
final class NestedConnection implements Proxies.Handler {
    private final Connection shared;
    /** Null in auto-commit mode. */
    private Savepoint start;
    private boolean isClosed;

    NestedConnection(Connection shared) {
        this.shared = shared;
    }

    @Override
    public synchronized Object handle(Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "getAutoCommit":
                return start == null;
            case "isClosed":
                return isClosed || shared.isClosed();
            case "setAutoCommit":
                start = (Boolean) arguments[0] ? null : start == null ? shared.setSavepoint() : start;
                return null;
            case "commit":
                start = start == null ? null : shared.setSavepoint();
                return null;
            case "rollback":
                if (arguments.length > 0) {
                    return Proxies.passOn(shared, method, arguments);
                }
                rollBack();
                return null;
            case "close", "abort":
                close();
                return null;
            case "setTransactionIsolation", "setReadOnly":
                // Inside a transaction, a database refuses these or commits.
                return null;
            default:
                return Proxies.passOn(shared, method, arguments);
        }
    }

    private void rollBack() throws SQLException {
        if (start != null) {
            shared.rollback(start);
            start = shared.setSavepoint();
        }
    }

    private void close() throws SQLException {
        if (!isClosed && !shared.isClosed()) {
            rollBack();
        }
        isClosed = true;
    }
}
