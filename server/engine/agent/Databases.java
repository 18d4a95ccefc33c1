package wheelslsp.agent;

import java.io.File;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Knows why a database could not be reached, and creates one that is missing. */
public final class Databases {
    private record Failure(Driver driver, String url, Properties login, DatabaseAddress address, SQLException error) {}

    private static volatile boolean makesNoFiles;
    private static volatile Failure failure;
    /** Those that were not there when the job first asked for them. */
    private static final Set<DatabaseAddress> absent = ConcurrentHashMap.newKeySet();

    static void begin(boolean shouldMakeNoFiles) {
        makesNoFiles = shouldMakeNoFiles;
        failure = null;
        absent.clear();
    }

    static Connection connect(Driver driver, String url, Properties login) throws SQLException {
        DatabaseAddress address = DatabaseAddress.of(url);
        failure = null;
        if (isMissingFile(address) && !address.isScratch()) {
            File folder = new File(address.name()).getParentFile();
            // Git keeps no empty folder, so a clone lacks that of its database.
            boolean canMake = folder.isDirectory() || Sources.inApp(address.name()).isPresent() || address.kind().equals("H2");
            if (canMake) {
                absent.add(address);
                if (makesNoFiles) {
                    return driver.connect(inMemory(url, address), login);
                }
                folder.mkdirs();
            }
        }
        try {
            return driver.connect(url, login);
        } catch (SQLException error) {
            failure = new Failure(driver, url, login, address, error);
            throw error;
        }
    }

    private static boolean isMissingFile(DatabaseAddress address) {
        List<String> endings = address.kind().equals("H2") ? List.of(".mv.db", ".h2.db") : List.of("");
        return address.host() == null && !address.isInMemory()
                && endings.stream().noneMatch(ending -> new File(address.name() + ending).exists());
    }

    /** An empty database of the same dialect. */
    private static String inMemory(String url, DatabaseAddress address) {
        String options = url.replaceFirst("^[^;]*", "").replaceAll("(?i);(AUTO_SERVER\\w*|FILE_LOCK|DB_CLOSE_DELAY)=[^;]*", "");
        return address.kind().equals("H2") ? "jdbc:h2:mem:" + options : "jdbc:sqlite::memory:";
    }

    public static boolean wasAbsent(String url) {
        return absent.contains(DatabaseAddress.of(url));
    }

    /** Of the last connection, as the client's `ConnectionFault`. Empty if no driver has refused it. */
    public static String fault() {
        Failure last = failure;
        if (last == null) {
            return "";
        }
        if (isMissing(last)) {
            return "missing";
        }
        for (Throwable cause = last.error; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnknownHostException) {
                return "unknown_host";
            }
            if (cause instanceof ConnectException || cause instanceof NoRouteToHostException || cause instanceof SocketTimeoutException) {
                return "no_answer";
            }
            if (cause instanceof CertificateException) {
                return "certificate";
            }
        }
        String state = String.valueOf(last.error.getSQLState());
        int code = last.error.getErrorCode();
        return switch (last.address.kind()) {
            // Its driver keeps no cause.
            case "SQL Server" -> code == 18456 ? "login" : state.equals("08S01") && code == 0 ? unreachable(last.address) : "other";
            case "Oracle" -> code == 1017 ? "login" : code == 17868 ? "unknown_host" : code == 12541 ? "no_answer" : "other";
            case "MySQL" -> code == 1044 ? "forbidden" : state.startsWith("28") ? "login" : "other";
            default -> state.equals("42501") ? "forbidden" : state.startsWith("28") ? "login" : "other";
        };
    }

    private static String unreachable(DatabaseAddress address) {
        try {
            InetAddress.getByName(address.host().replaceFirst("\\\\.*", ""));
            return "no_answer";
        } catch (UnknownHostException unknown) {
            return "unknown_host";
        }
    }

    private static boolean isMissing(Failure last) {
        return switch (last.address.kind()) {
            case "PostgreSQL" -> "3D000".equals(last.error.getSQLState());
            case "MySQL" -> last.error.getErrorCode() == 1049;
            case "SQL Server" -> last.error.getErrorCode() == 4060;
            case "SQLite" -> isMissingFile(last.address) && !new File(last.address.name()).getParentFile().exists();
            default -> false;
        };
    }

    /** Creates the database whose {@link #fault} is `missing`, with the login that asked for it. */
    public static void createMissing() throws SQLException {
        Failure last = failure;
        absent.add(last.address);
        if (last.address.host() == null) {
            new File(last.address.name()).getParentFile().mkdirs();
            return;
        }
        try (Connection server = Connections.whileOpening(() -> last.driver.connect(serverUrl(last), last.login));
                Statement statement = server.createStatement()) {
            statement.execute(creation(last.address));
        } catch (SQLException error) {
            absent.remove(last.address);
            throw error;
        }
    }

    /** The same URL, but for the database that every such server has. */
    private static String serverUrl(Failure last) {
        if (last.address.kind().equals("SQL Server")) {
            return last.url.replaceAll("(?i)(;\\s*database(?:Name)?=)(\\{[^}]*}|[^;]*)", "$1master");
        }
        String database = last.address.kind().equals("PostgreSQL") ? "postgres" : "";
        return last.url.replaceFirst("^(jdbc:\\w+:(?://[^/?]*/)?)[^?]*", "$1" + database);
    }

    private static String creation(DatabaseAddress address) {
        String name = address.name();
        return "CREATE DATABASE " + switch (address.kind()) {
            // Older servers would choose Latin-1.
            case "MySQL" -> "`" + name.replace("`", "``") + "` CHARACTER SET utf8mb4";
            case "SQL Server" -> "[" + name.replace("]", "]]") + "]";
            default -> '"' + name.replace("\"", "\"\"") + '"';
        };
    }
}
