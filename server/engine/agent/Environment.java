package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.io.File;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Shows the app the environment variables of the job's caller, in place of those that the JVM started with. */
final class Environment {
    private static volatile Map<String, String> variables;
    private static final ThreadLocal<Boolean> isPassingOn = new ThreadLocal<>();

    static void set(List<?> callers) {
        boolean isWindows = File.separatorChar == '\\';
        Map<String, String> copy = isWindows ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new TreeMap<>();
        // As `NAME=value`, because CFML's structs cannot hold two names that differ only in case.
        for (Object pair : callers) {
            String text = pair.toString();
            int end = text.indexOf('=', 1);
            copy.put(text.substring(0, end), text.substring(end + 1));
        }
        variables = Collections.unmodifiableMap(copy);
    }

    /** CommandBox also makes a system property of each variable in `.env`. Java's own stay as they are. */
    static void addProperties(List<?> pairs) {
        for (Object pair : pairs) {
            String[] parts = pair.toString().split("=", 2);
            if (System.getProperty(parts[0]) == null) {
                Leftovers.setForJob(parts[0], parts[1]);
            }
        }
    }

    static Object getenv(Object self, Object[] arguments) {
        Map<String, String> current = variables;
        if (current == null) {
            return PROCEED;
        }
        return arguments.length == 0 ? current : current.get(arguments[0]);
    }

    /** A child process would inherit the JVM's real variables. */
    static Object passOn(Object builder, Object[] arguments) throws ReflectiveOperationException {
        if (variables == null || isPassingOn.get() != null || Reflection.get(builder, "environment") != null) {
            return PROCEED;
        }
        isPassingOn.set(true);
        try {
            Map<String, String> inherited = ((ProcessBuilder) builder).environment();
            inherited.clear();
            variables.forEach((name, value) -> {
                // Windows keeps each drive's working folder under such a name, which cannot be set.
                if (!name.startsWith("=")) {
                    inherited.put(name, value);
                }
            });
        } finally {
            isPassingOn.remove();
        }
        return PROCEED;
    }
}
