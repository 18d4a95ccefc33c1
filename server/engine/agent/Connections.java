package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/** Decides where each database connection goes, at the moment that any JDBC driver is asked for one. */
public final class Connections {
    private enum Access { NONE, TESTS, ALL }

    /** A test database, and the development database that it stands in for, if that is known. */
    private record Twin(DatabaseAddress development, DatabaseAddress test, String url, String user, String password) {}

    interface Opening<T> {
        T call() throws SQLException;
    }

    private static final Pattern ATTACH = Pattern.compile("(?i)attach");

    private static volatile Access access = Access.NONE;
    private static volatile boolean watchesDrops;
    private static volatile boolean rollsBack;
    private static volatile boolean recordsQueries;
    private static volatile boolean opensForReading;
    /** The app's `application` scope, if the user has not agreed to production. */
    private static volatile Map<?, ?> unconfirmedApp;
    private static final List<Twin> twins = new CopyOnWriteArrayList<>();
    private static final Set<Connection> opened = ConcurrentHashMap.newKeySet();
    private static final ThreadLocal<Boolean> isOpening = ThreadLocal.withInitial(() -> false);

    public static void allowAll(boolean forMigrations) {
        access = Access.ALL;
        watchesDrops = forMigrations;
    }

    public static void allowTests() {
        access = Access.TESTS;
        watchesDrops = false;
    }

    static void watch(boolean shouldRollBack, boolean shouldRecordQueries) {
        rollsBack = shouldRollBack;
        recordsQueries = shouldRecordQueries;
        opensForReading = false;
    }

    /** Closes what the app has opened. A database in a file is opened for reading from now on. */
    public static void reopenForReading() {
        release();
        watch(false, false);
        watchesDrops = false;
        opensForReading = true;
    }

    public static void forbid() {
        access = Access.NONE;
    }

    /** Start-up code can switch to production at any point. */
    public static void forbidInProduction(Map<?, ?> applicationScope) {
        unconfirmedApp = applicationScope;
    }

    /** `development` leads nowhere if that datasource is unusable. */
    public static void addTwin(DatabaseAddress development, String url, String user, String password) {
        twins.add(new Twin(development, DatabaseAddress.of(url, user), url, user, password));
    }

    static boolean isOpening() {
        return isOpening.get();
    }

    static Object connect(Object self, Object[] arguments) throws Exception {
        String url = (String) arguments[0];
        if (isOpening() || !(self instanceof Driver driver) || url == null || !driver.acceptsURL(url)) {
            return PROCEED;
        }
        Properties login = arguments[1] == null ? new Properties() : (Properties) ((Properties) arguments[1]).clone();
        DatabaseAddress address = DatabaseAddress.of(url, login.getProperty("user", ""));
        // Lucee runs queries of queries on this one.
        if (address.isInMemory() && address.kind().equals("hsqldb")) {
            return PROCEED;
        }
        String target = opensForReading ? ReadOnly.url(url, address, login) : url;
        Connection connection = guarded(address, login,
                () -> isAllowed(address) ? open(() -> Databases.connect(driver, target, login)) : redirect(driver, address, login));
        return connection == null ? null : watched(connection, address);
    }

    private static Connection guarded(DatabaseAddress address, Properties login, Callable<Connection> opener)
            throws Exception {
        // What is in memory or in the engine's own folder ends with the job anyway.
        boolean lasts = !address.isInMemory() && !address.isScratch();
        Connection connection = rollsBack && lasts && access != Access.NONE ? Rollback.join(address, login, opener) : opener.call();
        return recordsQueries && connection != null ? Queries.wrap(connection) : connection;
    }

    private static Connection watched(Connection connection, DatabaseAddress address) {
        if (watchesDrops) {
            return Watcher.wrap(connection, sql -> DataGuard.check(sql, connection, address));
        }
        // A test database often shares its server, and its login, with the development one.
        Set<String> neighbours = twins.stream()
                .filter(twin -> twin.test.kind().equals(address.kind()))
                .flatMap(twin -> twin.development.nameInSqlOn(twin.test).stream())
                .collect(Collectors.toSet());
        return neighbours.isEmpty() ? connection : Watcher.wrap(connection, sql -> refuseNeighbours(sql, neighbours));
    }

    private static void refuseNeighbours(String sql, Set<String> neighbours) throws SQLException {
        for (String name : SqlTargets.containersIn(sql)) {
            if (neighbours.contains(name)) {
                throw reported("Tests may not run SQL that names `" + name + "`, where the development data is. "
                        + "Leave that name out, and the table is found in either database.");
            }
        }
    }

    private static Connection redirect(Driver driver, DatabaseAddress address, Properties login) throws Exception {
        for (Twin twin : twins) {
            if (access == Access.TESTS && !isInProduction() && twin.development.isSameAs(address) && driver.acceptsURL(twin.url)) {
                Properties twinLogin = new Properties();
                twinLogin.put("user", twin.user.isEmpty() ? login.getProperty("user", "") : twin.user);
                twinLogin.put("password", twin.user.isEmpty() ? login.getProperty("password", "") : twin.password);
                return open(() -> Databases.connect(driver, twin.url, twinLogin));
            }
        }
        throw refusal(address);
    }

    /** A `javax.sql.DataSource` need not go through its driver, and tells its address only once it is connected. */
    static Object connectThroughDataSource(Object self, Object[] arguments) throws Exception {
        boolean isStandardCall = arguments.length == 0 || arguments.length == 2;
        if (isOpening() || !(self instanceof DataSource source) || !isStandardCall) {
            return PROCEED;
        }
        Connection connection = open(() -> arguments.length == 0
                ? source.getConnection()
                : source.getConnection((String) arguments[0], (String) arguments[1]));
        DatabaseAddress address = DatabaseAddress.of(connection.getMetaData().getURL(), connection.getMetaData().getUserName());
        if (!isAllowed(address)) {
            connection.close();
            throw refusal(address);
        }
        return guarded(address, new Properties(), () -> connection);
    }

    /** SQLite's `ATTACH` opens a second database without the driver. */
    static Object attach(Object database, Object[] arguments) throws SQLException {
        if (access != Access.TESTS || !ATTACH.matcher((String) arguments[0]).find()) {
            return PROCEED;
        }
        for (String file : SqlTargets.attachedIn((String) arguments[0])) {
            DatabaseAddress address = DatabaseAddress.of("jdbc:sqlite:" + file);
            if (!isAllowed(address)) {
                throw refusal(address);
            }
        }
        return PROCEED;
    }

    private static boolean isAllowed(DatabaseAddress address) {
        if (access == Access.NONE || isInProduction()) {
            return false;
        }
        if (access == Access.ALL || address.isInMemory() || address.isScratch()) {
            return true;
        }
        return twins.stream().anyMatch(twin -> twin.test.isSameAs(address));
    }

    private static boolean isInProduction() {
        Map<?, ?> app = unconfirmedApp;
        // Wheels keeps its settings under the first name while it starts.
        for (String key : List.of("$wheels", "wheels")) {
            if (app != null && app.get(key) instanceof Map<?, ?> settings && settings.get("environment") instanceof String name) {
                return name.trim().equalsIgnoreCase("production");
            }
        }
        return false;
    }

    private static SQLException refusal(DatabaseAddress address) {
        if (access != Access.TESTS || isInProduction()) {
            return new SQLException("No connection to " + address + " is allowed at this point.");
        }
        return reported("Tests may not connect to " + address + ", because it has no test twin. Declare it as a datasource "
                + "in config/app.cfm, beside one whose name ends in `_test`.");
    }

    /** The app may well catch the exception. */
    private static SQLException reported(String reason) {
        Isolation.warn(reason);
        return new SQLException(reason);
    }

    private static Connection open(Opening<Connection> opener) throws SQLException {
        Connection connection = whileOpening(opener);
        if (connection != null) {
            opened.add(connection);
        }
        return connection;
    }

    /** The connections and threads that `work` starts are a driver's own, and not the app's. */
    static <T> T whileOpening(Opening<T> work) throws SQLException {
        isOpening.set(true);
        try {
            return work.call();
        } finally {
            isOpening.set(false);
        }
    }

    static void closeAll() {
        forbid();
        release();
        twins.clear();
        unconfirmedApp = null;
        DataGuard.end();
    }

    /** Closes every connection, also those that the app opened by itself, which would keep their locks and transactions. */
    public static void release() {
        Rollback.end();
        for (Connection connection : opened) {
            try {
                connection.close();
            } catch (SQLException alreadyBroken) {
                // It holds nothing any more.
            }
        }
        opened.clear();
        isOpening.set(true);
        try {
            H2.shutDownAll();
        } finally {
            isOpening.set(false);
        }
    }
}
