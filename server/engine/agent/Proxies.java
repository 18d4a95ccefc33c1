package wheelslsp.agent;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Stand-ins for JDBC's interfaces. */
final class Proxies {
    interface Handler {
        Object handle(Method method, Object[] arguments) throws Throwable;
    }

    /** A stand-in is equal only to itself, and its handler never gets null for the arguments. */
    static <T> T of(Class<T> type, Handler handler) {
        InvocationHandler invoker = (proxy, method, arguments) -> method.getName().equals("equals")
                ? (Object) (proxy == arguments[0])
                : handler.handle(method, arguments == null ? new Object[0] : arguments);
        return type.cast(Proxy.newProxyInstance(Proxies.class.getClassLoader(), new Class<?>[] {type}, invoker));
    }

    static Object passOn(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException error) {
            throw error.getCause();
        }
    }
}
