package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The engine's JDBC drivers. Nothing is downloaded for a datasource, so each stands in for all others of its database. */
public final class Drivers {
    /** `names` are those of Lucee, Adobe and CFConfig. `bundle` is null for a driver that is no extension of Lucee. */
    record Kind(String protocol, List<String> names, String className, String bundle, String url, String port) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("sqlite", List.of("sqlite"), "org.sqlite.JDBC", null, "jdbc:sqlite:{database}", ""),
            new Kind("h2", List.of("h2"), "org.h2.Driver", null, "jdbc:h2:{path}{database};MODE={mode}", ""),
            new Kind("postgresql", List.of("postgresql", "postgres", "postgre"), "org.postgresql.Driver",
                    "org.postgresql.jdbc", "jdbc:postgresql://{host}:{port}/{database}", "5432"),
            // Wheels' migrator does not know MariaDB's own driver.
            new Kind("mysql", List.of("mysql", "mysql5", "mysql_dd", "mariadb"), "com.mysql.cj.jdbc.Driver",
                    "com.mysql.cj", "jdbc:mysql://{host}:{port}/{database}", "3306"),
            new Kind("sqlserver", List.of("sqlserver", "mssql", "mssql2", "mssqlserver"),
                    "com.microsoft.sqlserver.jdbc.SQLServerDriver", "org.lucee.mssql", "jdbc:sqlserver://{host}:{port}", "1433"),
            new Kind("oracle", List.of("oracle"), OracleDriver.class.getName(), null,
                    "jdbc:oracle:thin:@{host}:{port}:{database}", "1521"));

    private static final Map<String, Driver> loaded = new HashMap<>();
    private static volatile boolean lacksJar;

    /** Runs whenever Lucee reads a datasource: of the app's settings, of its start-up code, or written in a query. */
    @SuppressWarnings("unchecked")
    static Object adapt(Object self, Object[] arguments) {
        Map<String, Object> definition = (Map<String, Object>) arguments[2];
        synchronized (definition) {
            adapt(definition);
        }
        return PROCEED;
    }

    private static void adapt(Map<String, Object> definition) {
        DatasourceUrl url = new DatasourceUrl(definition);
        Kind kind = named(url.driverName()).orElse(null);
        String version = url.field("bundleVersion");
        definition.remove("bundleVersion");
        if (kind == null) {
            url.forOtherDriver().ifPresent(text -> definition.put("connectionString", text));
            return;
        }
        if (kind.protocol.equals("h2") && !version.isEmpty()) {
            H2.prefer(version);
        }
        definition.put("connectionString", url.forDriver(kind));
        definition.put("class", kind.className);
        List.of("bundleName", "maven").forEach(definition::remove);
        if (kind.bundle != null) {
            definition.put("bundleName", kind.bundle);
        }
    }

    private static Optional<Kind> named(String name) {
        return KINDS.stream().filter(kind -> kind.names.contains(name.toLowerCase(Locale.ROOT))).findAny();
    }

    /** From the jar that the launcher names in the system property `wheelslsp.driver.NAME`, if it is on this machine. */
    static synchronized Driver load(String name, String className) throws SQLException {
        String path = System.getProperty("wheelslsp.driver." + name);
        if (path == null) {
            lacksJar = true;
            throw new SQLException("The driver " + name + " is not installed. Run `wheels-lsp engine install`.");
        }
        if (!loaded.containsKey(name)) {
            try {
                URL[] jar = {new File(path).toURI().toURL()};
                ClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
                loaded.put(name, (Driver) loader.loadClass(className).getConstructor().newInstance());
            } catch (IOException | ReflectiveOperationException error) {
                throw new SQLException("The driver " + name + " cannot be loaded.", error);
            }
        }
        return loaded.get(name);
    }

    /** Whether the job has asked for a driver that is yet to be fetched. */
    public static boolean lacksJar() {
        return lacksJar;
    }

    static void forget() {
        lacksJar = false;
    }
}
