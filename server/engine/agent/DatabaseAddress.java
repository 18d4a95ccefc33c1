package wheelslsp.agent;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which database a JDBC URL leads to. It is judged from the text alone: to connect would already touch the database.
 *
 * `host` is null for an embedded database, whose `name` is then its file, or null if it is in memory.
 */
public record DatabaseAddress(String kind, String host, String port, String name, String schema) {
    private static final Map<String, String> KINDS = Map.of("sqlite", "SQLite", "h2", "H2", "postgresql", "PostgreSQL",
            "mysql", "MySQL", "mariadb", "MySQL", "sqlserver", "SQL Server", "oracle", "Oracle");
    private static final Map<String, String> PORTS =
            Map.of("PostgreSQL", "5432", "MySQL", "3306", "SQL Server", "1433", "Oracle", "1521");
    private static final Pattern SERVER = Pattern.compile("//(?:[^/;?]*@)?(\\[[^\\]]*\\]|[^:/;?]*)(?::(\\d+))?/?([^?;]*)");
    private static final Pattern IN_MEMORY = Pattern.compile("(?i)^jdbc:(h2|hsqldb):mem:|^jdbc:sqlite:(file:)?(:memory:|\\?|$)"
            + "|^jdbc:sqlite:file:.*[?&]mode=memory");

    public static DatabaseAddress of(String url) {
        return of(url, "");
    }

    /** On Oracle, each user has tables of its own. */
    public static DatabaseAddress of(String url, String user) {
        String protocol = group("^jdbc:(?:jtds:|macromedia:)?(\\w+)", url, "").toLowerCase(Locale.ROOT);
        String kind = KINDS.getOrDefault(protocol, protocol);
        if (IN_MEMORY.matcher(url).find()) {
            return new DatabaseAddress(kind, null, "", null, "");
        }
        if (kind.equals("SQLite")) {
            String uriPath = group("^jdbc:sqlite:file:(?://(?:localhost)?(?=/))?([^?#]*)", url, null);
            return inFile(kind, uriPath == null ? group("^jdbc:sqlite:([^?]*)", url, "") : decode(uriPath));
        }
        if (kind.equals("H2") && group("^jdbc:h2:(tcp|ssl):", url, null) == null) {
            String path = group("^jdbc:h2:(?:(?:file|nio|nioMapped|async|retry):)*([^;]*)", url, "");
            return inFile(kind, path.replaceFirst("^~", Matcher.quoteReplacement(System.getProperty("user.home"))));
        }
        if (kind.equals("Oracle")) {
            return onOracle(url, user);
        }
        Matcher server = SERVER.matcher(url);
        boolean hasHost = server.find();
        String host = hasHost && !server.group(1).isEmpty() ? server.group(1) : "localhost";
        String port = hasHost && server.group(2) != null ? server.group(2) : PORTS.getOrDefault(kind, "");
        // Without `//`, as in `jdbc:postgresql:shop`. What precedes an `@` is a login.
        String path = hasHost ? server.group(3) : group("^jdbc:\\w+:(?:[^@?;]*@)?([^?;]*)", url, "");
        String name = group("[;?&](?:database|databaseName|dbname)=\\{?([^;&}]*)", url, path);
        String schema = group("[?&]currentSchema=([^&,]*)", url, group("search_path(?:=|%3D)(\\w+)", url, "public"));
        return new DatabaseAddress(kind, host, port, decode(name), schema);
    }

    /** After the `@` comes `host:port:SID`, `//host:port/service`, a descriptor in brackets, or an alias. */
    private static DatabaseAddress onOracle(String url, String user) {
        String target = url.substring(url.lastIndexOf('@') + 1).replaceFirst("(?i)^(tcps?:)?//", "");
        String host = group("\\(\\s*HOST\\s*=\\s*([^)\\s]*)", target, group("^(\\[[^\\]]*\\]|[^:/?]*)", target, ""));
        String port = group("\\(\\s*PORT\\s*=\\s*(\\d+)", target, group("^(?:\\[[^\\]]*\\]|[^:/]*):(\\d+)", target, PORTS.get("Oracle")));
        String name = group("\\(\\s*(?:SERVICE_NAME|SID)\\s*=\\s*([^)\\s]*)", target, group("(?:/|:\\d+:)([^?:]*)", target, ""));
        String schema = user == null || user.isEmpty() ? group("^jdbc:oracle:\\w+:([^/@]*)/", url, "") : user;
        return new DatabaseAddress("Oracle", host, port, name, schema);
    }

    private static DatabaseAddress inFile(String kind, String path) {
        File file = new File(path);
        try {
            return new DatabaseAddress(kind, null, "", file.getCanonicalPath(), "");
        } catch (IOException noValidPath) {
            return new DatabaseAddress(kind, null, "", file.getAbsolutePath(), "");
        }
    }

    private static String group(String pattern, String text, String otherwise) {
        Matcher matcher = Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher(text);
        return matcher.find() ? matcher.group(1) : otherwise;
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    boolean isInMemory() {
        return name == null;
    }

    /** Whether it is a file in the engine's own temporary folder. */
    boolean isScratch() {
        return host == null && !isInMemory()
                && name.startsWith(inFile(kind, Server.FOLDER).name + File.separator);
    }

    public boolean isSameAs(DatabaseAddress other) {
        if (isInMemory() || other.isInMemory() || !kind.equals(other.kind)) {
            return false;
        }
        if (host == null || other.host == null) {
            return host == other.host && isSameFile(other);
        }
        return name.equalsIgnoreCase(other.name) && schema.equalsIgnoreCase(other.schema) && port.equals(other.port)
                && isSameHost(other);
    }

    /** What SQL on a connection to `other` would call this database, in lower case, if it can reach it at all. */
    Optional<String> nameInSqlOn(DatabaseAddress other) {
        if (host == null || other.host == null || !kind.equals(other.kind) || !port.equals(other.port) || !isSameHost(other)) {
            return Optional.empty();
        }
        if (name.equalsIgnoreCase(other.name)) {
            return Optional.of(schema.toLowerCase(Locale.ROOT));
        }
        boolean crossesDatabases = kind.equals("MySQL") || kind.equals("SQL Server");
        return crossesDatabases ? Optional.of(name.toLowerCase(Locale.ROOT)) : Optional.empty();
    }

    private boolean isSameFile(DatabaseAddress other) {
        try {
            return name.equals(other.name) || Files.isSameFile(new File(name).toPath(), new File(other.name).toPath());
        } catch (IOException | InvalidPathException oneIsMissing) {
            return false;
        }
    }

    private boolean isSameHost(DatabaseAddress other) {
        if (host.equalsIgnoreCase(other.host)) {
            return true;
        }
        try {
            InetAddress own = InetAddress.getByName(host);
            InetAddress others = InetAddress.getByName(other.host);
            return own.equals(others) || (isThisMachine(own) && isThisMachine(others));
        } catch (UnknownHostException unknown) {
            return false;
        }
    }

    private static boolean isThisMachine(InetAddress address) {
        return address.isLoopbackAddress() || address.isAnyLocalAddress();
    }

    /** As the client's `DatabaseName`. */
    public Map<String, String> describe() {
        Map<String, String> description = new LinkedHashMap<>();
        description.put("kind", kind);
        description.put("host", host == null || port.isEmpty() ? host : host + ":" + port);
        boolean namesUser = kind.equals("Oracle") && !schema.isEmpty();
        description.put("name", isInMemory() ? ":memory:" : namesUser ? schema + "@" + name : name);
        return description;
    }

    @Override
    public String toString() {
        return "the " + kind + " database " + describe().get("name") + (host == null ? "" : " on " + describe().get("host"));
    }
}
