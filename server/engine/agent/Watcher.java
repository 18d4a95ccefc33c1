package wheelslsp.agent;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;

/** Stands for a connection, or for one of its statements, and has all SQL checked before it is sent. */
record Watcher(Object target, Watcher.Check check) implements InvocationHandler {
    private static final Set<String> TAKES_SQL = Set.of("prepareStatement", "prepareCall", "execute", "executeQuery",
            "executeUpdate", "executeLargeUpdate", "addBatch");
    private static final Set<String> SWITCHES_DATABASE = Set.of("setCatalog", "setSchema");

    interface Check {
        void check(String sql) throws SQLException;
    }

    static Connection wrap(Connection connection, Check check) {
        return new Watcher(connection, check).proxy(Connection.class);
    }

    private <T> T proxy(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(Watcher.class.getClassLoader(), new Class<?>[] {type}, this));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        if (arguments != null && arguments[0] instanceof String text) {
            if (TAKES_SQL.contains(method.getName())) {
                check.check(text);
            } else if (SWITCHES_DATABASE.contains(method.getName())) {
                check.check("USE \"" + text + "\"");
            }
        }
        try {
            Object result = method.invoke(target, arguments);
            return method.getReturnType() == Statement.class ? new Watcher(result, check).proxy(Statement.class) : result;
        } catch (InvocationTargetException error) {
            throw error.getCause();
        }
    }
}
