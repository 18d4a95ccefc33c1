package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;

/** What Lucee and Java remember from one request to the next, and CFML cannot make them forget. */
public final class Leftovers {
    private static final Set<Object> staticScopes = identitySet();
    private static final Set<Object> caches = identitySet();
    /** The values that the system properties had before the app changed them. */
    private static final Map<String, Optional<String>> properties = new ConcurrentHashMap<>();
    private static final TimeZone timeZone = TimeZone.getDefault();
    private static final Locale locale = Locale.getDefault();

    private static Set<Object> identitySet() {
        return Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    static Object noteStaticScope(Object scope, Object[] arguments) {
        staticScopes.add(scope);
        return PROCEED;
    }

    /** Cached functions, queries, includes and objects all end up in one of these. */
    static Object noteCache(Object cache, Object[] arguments) {
        caches.add(cache);
        return PROCEED;
    }

    static Object noteProperty(Object self, Object[] arguments) {
        if (arguments[0] instanceof String name && !name.isEmpty() && Reflection.isCalledFromCfml()) {
            properties.putIfAbsent(name, Optional.ofNullable(System.getProperty(name)));
        }
        return PROCEED;
    }

    /** For a system property that is not set. */
    static void setForJob(String name, String value) {
        properties.putIfAbsent(name, Optional.empty());
        System.setProperty(name, value);
    }

    static void clear() throws ReflectiveOperationException {
        for (Object scope : staticScopes.toArray()) {
            ((Map<?, ?>) scope).clear();
            Reflection.set(scope, "index", 0L);
        }
        staticScopes.clear();
        for (Object cache : caches.toArray()) {
            ((Map<?, ?>) Reflection.get(cache, "entries")).clear();
        }
        caches.clear();
        properties.forEach((name, value) -> System.getProperties().compute(name, (key, now) -> value.orElse(null)));
        properties.clear();
        TimeZone.setDefault(timeZone);
        Locale.setDefault(locale);
    }

    /** Ends every application, whatever its name, and its sessions unless they are kept. */
    public static void clearScopes(Object scopeContext, boolean keepsSessions) throws ReflectiveOperationException {
        List<String> scopes = List.of("applicationContexts", "cfSessionContexts", "cfClientContexts");
        for (String name : keepsSessions ? scopes.subList(0, 1) : scopes) {
            ((Map<?, ?>) Reflection.get(scopeContext, name)).clear();
        }
        // Lucee takes this from the first database that it ever connects to.
        luceeField(scopeContext, "db.DataSourceSupport", "defaultTransactionIsolation").setInt(null, -1);
    }

    /** After a `static` block has thrown, Lucee skips it in silence for all later requests on the same thread. */
    public static void clearThread(Object pageContext) throws ReflectiveOperationException {
        ((ThreadLocal<?>) luceeField(pageContext, "ComponentImpl", "statConstr").get(null)).remove();
    }

    private static Field luceeField(Object neighbour, String className, String name)
            throws ReflectiveOperationException {
        return Reflection.field(neighbour.getClass().getClassLoader().loadClass("lucee.runtime." + className), name);
    }
}
