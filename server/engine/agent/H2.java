package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Opens each H2 database with the release that wrote it.
 *
 * H2 has had four file formats. A newer release either refuses an older file or makes it useless to the app's own server.
 */
public final class H2 {
    private static final int HEADER_BYTES = 256;
    private static final int ALREADY_OPEN = 90020;
    private static final long PATIENCE_MILLIS = 3000;

    /** The release that the app asks for, such as `1.3.172`. */
    private static volatile String wanted = "";
    /** The logins of the databases that stay open without a connection, by URL. */
    private static final Map<String, Properties> lingering = new ConcurrentHashMap<>();

    public static void prefer(String version) {
        wanted = version;
    }

    public static Connection connect(String url, Properties login) throws SQLException {
        DatabaseAddress address = DatabaseAddress.of(url);
        Connection connection = connectOnceFree(driver(releaseFor(address)), url, login);
        if (address.host() == null && url.toUpperCase(Locale.ROOT).contains("DB_CLOSE_DELAY")) {
            lingering.put(url, login);
        }
        return connection;
    }

    /** One process at a time can open a file. The engine of `serve` lets go of it soon after each page. */
    private static Connection connectOnceFree(Driver driver, String url, Properties login) throws SQLException {
        long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
        while (true) {
            try {
                return driver.connect(url, login);
            } catch (SQLException error) {
                if (error.getErrorCode() != ALREADY_OPEN || System.currentTimeMillis() > deadline) {
                    throw error;
                }
                LockSupport.parkNanos(100_000_000);
            }
        }
    }

    /** One of the series that the engine has a jar for. */
    private static String releaseFor(DatabaseAddress address) {
        String forNewFiles = wanted.matches("1\\.[0-3]\\b.*") ? "1.3"
                : wanted.startsWith("1.") ? "1.4"
                : wanted.matches("2\\.[01]\\b.*") ? "2.1" : "2.3";
        if (address.host() != null || address.isInMemory()) {
            return forNewFiles;
        }
        String own = releaseOf(address.name(), forNewFiles);
        // A new test database should speak the dialect of the development one.
        String sibling = releaseOf(address.name().replaceFirst("_test$", ""), forNewFiles);
        return own != null ? own : sibling != null ? sibling : forNewFiles;
    }

    private static String releaseOf(String database, String preferred) {
        File mvStore = new File(database + ".mv.db");
        if (new File(database + ".h2.db").exists() && (!mvStore.exists() || preferred.equals("1.3"))) {
            return preferred.equals("1.4") ? "1.4" : "1.3";
        }
        try (InputStream file = new FileInputStream(mvStore)) {
            String header = new String(file.readNBytes(HEADER_BYTES), StandardCharsets.ISO_8859_1);
            return header.contains(",format:1,") ? "1.4" : header.contains(",format:2,") ? "2.1" : "2.3";
        } catch (IOException missing) {
            return null;
        }
    }

    private static Driver driver(String release) throws SQLException {
        return Drivers.load("h2." + release, "org.h2.Driver");
    }

    /** H2 1.3's watchdog can write a lock file anew while it is being removed. The next start then waits 4 seconds. */
    static Object keepUnlocked(Object lock, Object[] arguments) throws ReflectiveOperationException {
        if (Reflection.get(lock, "watchdog") != Thread.currentThread()) {
            return PROCEED;
        }
        synchronized (lock) {
            return (Boolean) Reflection.get(lock, "locked") ? PROCEED : null;
        }
    }

    /** They would keep their files locked, and their rows if they are in memory. */
    static void shutDownAll() {
        lingering.forEach((url, login) -> {
            try (Connection connection = driver(releaseFor(DatabaseAddress.of(url))).connect(url, login)) {
                connection.createStatement().execute("SHUTDOWN");
            } catch (SQLException alreadyClosed) {
                // Closing the connection afterwards also fails, in some releases.
            }
        });
        lingering.clear();
    }
}
