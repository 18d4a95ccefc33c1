package wheelslsp.agent;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Has a class woven once for all engines. Some are large, and a starting Java interprets the code that weaves them. */
final class WovenClasses {
    private static final Map<String, byte[]> unkept = new ConcurrentHashMap<>();

    /** `targets` are positions in the agent's list, and each version of the agent has a store of its own. */
    static byte[] findOrMake(byte[] original, List<Integer> targets, Supplier<byte[]> weave) {
        String name = Store.nameOf(targets, original, ".woven");
        Optional<byte[]> stored = Store.find(name);
        if (stored.isPresent()) {
            return stored.get();
        }
        byte[] woven = weave.get();
        unkept.put(name, woven);
        return woven;
    }

    /** After each job. Writing loads classes, and Java lets none be woven that is loaded while another is. */
    static void keepNew() {
        for (Map.Entry<String, byte[]> woven : unkept.entrySet()) {
            Store.keep(woven.getKey(), woven.getValue());
            unkept.remove(woven.getKey());
        }
    }
}
