package wheelslsp.agent;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JDBC URL of a datasource as Lucee, Adobe or CFConfig write one. Reading the result again changes nothing. */
final class DatasourceUrl {
    private static final Pattern PROTOCOL = Pattern.compile("(?i)^jdbc:(?:(jtds|macromedia|datadirect|microsoft):)?(\\w+)");
    private static final Pattern SERVER = Pattern.compile("^[^/]*//([^/;?]*)/?([^;?]*)(.*)", Pattern.DOTALL);
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");
    private static final Map<String, String> DEFAULTS = Map.of("host", "localhost", "database", "", "path", "",
            "drivertype", "thin", "protocol", "thin", "sid", "", "servicename", "");
    private static final List<String> THIS_MACHINE = List.of("localhost", "127.0.0.1", "[::1]");

    /** Where this machine reaches a `host` or `host:port` that the app names. */
    private static volatile Map<?, ?> hosts = Map.of();

    private final Map<String, Object> definition;
    /** Those written beside the URL. */
    private final Map<String, String> options = new LinkedHashMap<>();
    private final String written;

    static void useHosts(Map<?, ?> replacements) {
        hosts = replacements;
    }

    DatasourceUrl(Map<String, Object> definition) {
        this.definition = definition;
        this.written = List.of("connectionString", "dsn", "url").stream().map(key -> field(key).trim())
                .filter(url -> PROTOCOL.matcher(url).find()).findFirst().orElse("");
        for (String key : List.of("custom", "args")) {
            if (definition.get(key) instanceof Map<?, ?> pairs) {
                pairs.forEach((name, value) -> options.put(name.toString(), text(value)));
            } else {
                options.putAll(pairsIn(field(key)));
            }
        }
    }

    String field(String name) {
        return text(definition.get(name));
    }

    private static String text(Object value) {
        return value instanceof Number number ? String.valueOf(number.longValue()) : value == null ? "" : value.toString();
    }

    private static Map<String, String> pairsIn(String text) {
        Map<String, String> pairs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String pair : text.split("[?&;]")) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2) {
                pairs.put(parts[0].trim(), parts[1]);
            }
        }
        return pairs;
    }

    /** The URL says most about the database: the other keys may be left over from another engine. */
    String driverName() {
        Matcher protocol = PROTOCOL.matcher(written);
        return protocol.find() ? protocol.group(2)
                : List.of("dbdriver", "driver", "type").stream().map(this::field).filter(name -> !name.isEmpty()).findFirst().orElse("");
    }

    Optional<String> forOtherDriver() {
        return written.isEmpty() ? Optional.empty() : Optional.of(rehosted(withOptions(filled(written, ""))));
    }

    String forDriver(Drivers.Kind kind) {
        Matcher protocol = PROTOCOL.matcher(written);
        boolean isOfOtherMaker = protocol.find() && protocol.group(1) != null;
        String url = filled(written.isEmpty() ? usualUrl(kind) : written, kind.port());
        url = isOfOtherMaker ? translated(url, kind) : url;
        return switch (kind.protocol()) {
            case "sqlite" -> withOptions(url);
            case "h2" -> rehosted(withOptions(url.replace(";MODE={mode}", "")));
            case "oracle" -> rehosted(url);
            case "sqlserver" -> withEncryption(rehosted(withDatabase(withOptions(url), ";databaseName=")));
            default -> rehosted(withDatabase(withOptions(fromMariaDb(url)), "/"));
        };
    }

    private String usualUrl(Drivers.Kind kind) {
        if (kind.protocol().equals("oracle")) {
            return oracleUrl("{host}:{port}", field("serviceName"), field("SID").isEmpty() ? "{database}" : field("SID"));
        }
        return kind.url();
    }

    private static String oracleUrl(String server, String service, String sid) {
        return service.isEmpty() ? "jdbc:oracle:thin:@" + server + ":" + sid : "jdbc:oracle:thin:@//" + server + "/" + service;
    }

    /** Braces that hold no known name stay, since SQL Server quotes values with them. */
    private String filled(String url, String usualPort) {
        // A named instance of SQL Server tells its own port, unless one is given.
        boolean findsOwnPort = field("host").contains("\\") && field("port").isEmpty();
        return PLACEHOLDER.matcher(findsOwnPort ? url.replace(":{port}", "") : url).replaceAll(found -> {
            String name = found.group(1).toLowerCase(Locale.ROOT);
            Optional<String> option = options.keySet().stream().filter(name::equalsIgnoreCase).findAny();
            String value = option.isPresent() ? options.get(option.get()) : field(name);
            String otherwise = name.equals("port") ? usualPort : DEFAULTS.getOrDefault(name, found.group());
            return Matcher.quoteReplacement(value.isEmpty() ? otherwise : value);
        });
    }

    /** From a URL for jTDS or for the drivers that Adobe ships. Their options for speed have no counterpart. */
    private String translated(String url, Drivers.Kind kind) {
        Matcher parts = SERVER.matcher(url);
        if (!parts.find()) {
            return url;
        }
        Map<String, String> old = pairsIn(parts.group(3));
        old.putAll(options);
        options.clear();
        String server = parts.group(1);
        String database = old.getOrDefault("databaseName", old.getOrDefault("database", parts.group(2)));
        return switch (kind.protocol()) {
            case "oracle" -> oracleUrl(server, old.getOrDefault("ServiceName", ""), old.getOrDefault("SID", field("database")));
            case "sqlserver" -> "jdbc:sqlserver://" + server + (database.isEmpty() ? "" : ";databaseName=" + database) + forSqlServer(old);
            default -> "jdbc:" + kind.protocol() + "://" + server + "/" + database;
        };
    }

    private static String forSqlServer(Map<String, String> old) {
        StringBuilder kept = new StringBuilder();
        for (String name : List.of("user", "password", "instance", "instanceName", "domain", "encrypt", "trustServerCertificate")) {
            if (old.containsKey(name)) {
                kept.append(";").append(name.equals("instance") ? "instanceName" : name).append("=").append(old.get(name));
            }
        }
        if (old.containsKey("domain")) {
            kept.append(";integratedSecurity=true;authenticationScheme=NTLM");
        }
        String tls = old.getOrDefault("ssl", old.getOrDefault("EncryptionMethod", "")).toLowerCase(Locale.ROOT);
        if (List.of("ssl", "require", "authenticate").contains(tls)) {
            boolean trusts = tls.equals("require") || "false".equalsIgnoreCase(old.get("ValidateServerCertificate"));
            kept.append(";encrypt=true;trustServerCertificate=").append(trusts);
        }
        return kept.toString();
    }

    private static String fromMariaDb(String url) {
        return url.replaceFirst("(?i)^jdbc:mariadb:", "jdbc:mysql:")
                .replaceFirst("(?i)(?<=[?&]sslMode=)disable\\b", "DISABLED")
                .replaceFirst("(?i)(?<=[?&]sslMode=)trust\\b", "REQUIRED")
                .replaceFirst("(?i)(?<=[?&]sslMode=)verify-ca\\b", "VERIFY_CA")
                .replaceFirst("(?i)(?<=[?&]sslMode=)verify-full\\b", "VERIFY_IDENTITY");
    }

    private String withOptions(String url) {
        boolean usesSemicolons = url.matches("(?is)jdbc:(sqlserver|h2):.*");
        String whole = url.replaceFirst("[?&;]+$", "");
        for (Map.Entry<String, String> option : options.entrySet()) {
            String name = option.getKey();
            boolean isPartOfAddress = DEFAULTS.containsKey(name.toLowerCase(Locale.ROOT));
            if (!isPartOfAddress && !option.getValue().isEmpty() && !pairsIn(whole).containsKey(name)) {
                whole += (usesSemicolons ? ";" : whole.contains("?") ? "&" : "?") + name + "=" + option.getValue();
            }
        }
        return whole;
    }

    /** CFConfig leaves the database out of some URLs, and has it beside them. The login would reach its default one. */
    private String withDatabase(String url, String prefix) {
        Matcher parts = SERVER.matcher(url);
        if (field("database").isEmpty() || !parts.find() || !parts.group(2).isEmpty()) {
            return url;
        }
        Map<String, String> own = pairsIn(parts.group(3));
        boolean namesOne = own.containsKey("database") || own.containsKey("databaseName");
        return namesOne ? url : url.substring(0, parts.end(1)) + prefix + field("database") + parts.group(3);
    }

    /**
     * The drivers that most apps were set up with ask for no certificate, and SQL Server signs its own. This one would
     * refuse it. What leaves the machine is still encrypted.
     */
    private static String withEncryption(String url) {
        Map<String, String> own = pairsIn(url);
        if (own.containsKey("encrypt") || own.containsKey("trustServerCertificate")) {
            return url;
        }
        String host = DatabaseAddress.of(url).host().replaceFirst("\\\\.*", "").toLowerCase(Locale.ROOT);
        return url + ";encrypt=" + !THIS_MACHINE.contains(host) + ";trustServerCertificate=true";
    }

    private static String rehosted(String url) {
        DatabaseAddress address = DatabaseAddress.of(url);
        if (address.host() == null) {
            return url;
        }
        Object exact = hosts.get(address.host() + ":" + address.port());
        Object replacement = exact != null ? exact : hosts.get(address.host());
        if (replacement == null) {
            return url;
        }
        String server = replacement.toString().matches(".*:\\d+") ? replacement.toString() : replacement + ":" + address.port();
        return url.replaceFirst("(?<=//|@)" + Pattern.quote(address.host()) + "(:\\d+)?(?=[/;?:]|$)", Matcher.quoteReplacement(server));
    }
}
