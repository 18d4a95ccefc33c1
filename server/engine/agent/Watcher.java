package wheelslsp.agent;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;

/** Stands for a connection, or for one of its statements, and has all SQL checked before it is sent. */
record Watcher(Object target, Watcher.Check check) implements Proxies.Handler {
    private static final Set<String> TAKES_SQL = Set.of("prepareStatement", "prepareCall", "execute", "executeQuery",
            "executeUpdate", "executeLargeUpdate", "addBatch");
    private static final Set<String> SWITCHES_DATABASE = Set.of("setCatalog", "setSchema");

    interface Check {
        void check(String sql) throws SQLException;
    }

    static Connection wrap(Connection connection, Check check) {
        return Proxies.of(Connection.class, new Watcher(connection, check));
    }

    @Override
    public Object handle(Method method, Object[] arguments) throws Throwable {
        if (arguments.length > 0 && arguments[0] instanceof String text) {
            if (TAKES_SQL.contains(method.getName())) {
                check.check(text);
            } else if (SWITCHES_DATABASE.contains(method.getName())) {
                check.check("USE \"" + text + "\"");
            }
        }
        Object result = Proxies.passOn(target, method, arguments);
        return method.getReturnType() == Statement.class ? Proxies.of(Statement.class, new Watcher(result, check)) : result;
    }
}
