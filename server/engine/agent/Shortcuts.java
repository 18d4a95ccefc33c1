package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.TimeZone;
import org.apache.felix.framework.cache.Content;

/** Work of libraries that would slow each start, and that no app can tell from what is done here. */
final class Shortcuts {
    /** A pool of connections would start Java's management server, only to list itself there. */
    static Object leavePoolUnlisted(Object pool, Object[] arguments) {
        return null;
    }

    /** Felix would first look for each class of Lucee's core under every version of Java, though it has none there. */
    static Object readCoreDirectly(Object self, Object[] arguments) {
        Content bundle = (Content) arguments[1];
        return bundle.hasEntry("lucee/runtime/PageContextImpl.class") ? bundle : PROCEED;
    }

    /** Lucee finds each bundle that its core needs by the file's name, and would still open all the others. */
    static Object leaveBundleUnread(Object jar, Object[] arguments) {
        return jar.toString();
    }

    /** SQLite's driver would compare the library that it has just unpacked, one byte at a time. */
    static Object trustCopy(Object self, Object[] streams) {
        return true;
    }

    /** For `server.coldfusion.supportedLocales`, Lucee would have Java name each of its thousand locales. */
    static Object listLocales(Object self, Object[] arguments) throws ReflectiveOperationException {
        // The names are in lower case, which depends on the language.
        List<?> facts = List.of(Runtime.version(), System.getProperty("java.locale.providers", ""), Locale.getDefault().getLanguage());
        String name = Store.nameOf(facts, new byte[0], ".locales");
        Optional<String> stored = Store.findText(name);
        if (stored.isPresent()) {
            return stored.get();
        }
        Class<?> locales = Server.coreLoader().loadClass("lucee.runtime.i18n.LocaleFactory");
        String list = (String) locales.getMethod("getLocaleList").invoke(null);
        Store.keepText(name, list);
        return list;
    }

    /** Wheels asks for the app's settings at each start, and Lucee would first make its table of all locales. */
    static Object nameLocale(Object locale, Object[] arguments) {
        return Objects.toString(locale, "");
    }

    /** The same for all time zones. */
    static Object nameTimeZone(Object zone, Object[] arguments) {
        return ((TimeZone) zone).getID();
    }
}
