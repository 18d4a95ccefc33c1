package wheelslsp.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wheelslsp.agent.Weaver.Target;

/**
 * Stands between the app and what outlives a job: databases, mail servers, the scheduler and the JVM's own state.
 *
 * Settings cannot do that, because an app can replace any of them while it runs.
 */
public final class Agent {
    private static final String SMTP = "/mail/smtp/SMTPTransport";
    private static final String CONNECT = "(Ljava/lang/String;Ljava/util/Properties;)Ljava/sql/Connection;";
    private static final String CONNECT_AS_USER = "(Ljava/lang/String;Ljava/lang/String;)Ljava/sql/Connection;";
    private static final String APP_SETTINGS = "lucee/runtime/functions/system/GetApplicationSettings";
    private static final String BUNDLE_LOADER = "lucee/loader/osgi/BundleLoader";
    private static final String LOCALES = "lucee/runtime/i18n/LocaleFactory";
    private static final String XML_READER = "lucee/runtime/text/xml/XMLUtil.createXMLReader";

    private static final List<Target> TARGETS = List.of(
            Target.mentioning(CONNECT, "connect" + CONNECT, Connections::connect),
            Target.mentioning(CONNECT_AS_USER, "getConnection(", Connections::connectThroughDataSource),
            Target.in("lucee/runtime/listener/AppListenerUtil", "toDataSource(", Drivers::adapt),
            Target.in("lucee/runtime/PageContextImpl", "_setCatch(", Caught::note),
            Target.in("lucee/runtime/PageContextImpl", "getStartTime()", Timeouts::startTime),
            Target.in("org/sqlite/core/NativeDB", "prepare(", Connections::attach),
            Target.in("org/sqlite/core/NativeDB", "_exec(", Connections::attach),
            Target.in("org/h2/store/FileLock", "save()", H2::keepUnlocked),
            Target.in("java/lang/System", "getenv(", Environment::getenv),
            Target.in("java/lang/ProcessBuilder", "environment()", Environment::passOn),
            Target.in("java/lang/ProcessBuilder", "start()", Environment::passOn),
            Target.in("java/lang/ProcessBuilder", "start()", Threads::noteProcess),
            // From Java 21 on, a pool starts its threads with an argument, and Lucee uses virtual ones.
            Target.in("java/lang/Thread", "start(", Threads::noteThread),
            Target.in("java/lang/VirtualThread", "start(L", Threads::noteThread),
            Target.in("java/lang/System", "setProperty(", Leftovers::noteProperty),
            Target.in("java/lang/System", "clearProperty(", Leftovers::noteProperty),
            Target.in("lucee/runtime/component/StaticStruct", "setInit(", Leftovers::noteStaticScope),
            Target.in("lucee/runtime/cache/ram/RamCache", "put(", Leftovers::noteCache),
            Target.in("lucee/runtime/PageSourceImpl", "loadPage", FilesRun::notePage),
            Target.in("lucee/runtime/PageSourceImpl", "_compile(", SharedPages::compile),
            Target.in("lucee/runtime/type/UDFImpl", "implementation(", FilesRun::noteCall),
            Target.in("lucee/runtime/type/UDFImpl", "implementation(", Dispatch::noteCall),
            Target.in("lucee/commons/io/res/type/file/FileResource", "getInputStream(", FilesRun::noteRead),
            Target.in("lucee/runtime/net/smtp/SMTPClient", "send(", Mail::sendAtOnce),
            Target.in("lucee/runtime/net/smtp/SMTPSender", "run(", Mail::awaitAuthor),
            Target.in(SMTP, "protocolConnect(", Mail.answering(true)),
            Target.in(SMTP, "isConnected(", Mail.answering(false)),
            Target.in(SMTP, "close(", Mail.answering(null)),
            Target.in(SMTP, "sendMessage(", Mail::capture),
            Target.in("lucee/runtime/schedule/SchedulerImpl", "addTask(", Schedules::noteScheduler),
            Target.in("lucee/runtime/schedule/SchedulerImpl", "execute(", Schedules::decline),
            Target.in("lucee/runtime/schedule/ScheduleTaskImpl", "startIfNecessary(", Schedules::skip),
            Target.in("lucee/runtime/config/ConfigAdmin", "updateScheduledTask(", Schedules::skip),
            Target.in("lucee/runtime/config/ConfigAdmin", "pauseScheduledTask(", Schedules::skip),
            Target.in("lucee/runtime/config/ConfigAdmin", "removeScheduledTask(", Schedules::skip),
            Target.in("lucee/runtime/spooler/SpoolerEngineImpl", "add(", Schedules::decline),
            Target.in("org/apache/commons/pool2/impl/BaseGenericObjectPool", "jmxRegister(", Shortcuts::leavePoolUnlisted),
            Target.in("org/sqlite/SQLiteJDBCLoader", "contentsEquals(", Shortcuts::trustCopy),
            Target.callFrom("lucee/runtime/type/scope/ServerImpl", LOCALES + ".getLocaleList", Shortcuts::listLocales),
            Target.callFrom(APP_SETTINGS, LOCALES + ".toString", Shortcuts::nameLocale),
            Target.callFrom(APP_SETTINGS, "lucee/commons/date/TimeZoneUtil.toString", Shortcuts::nameTimeZone),
            Target.callFrom("lucee/transformer/library/function/FunctionLibFactory", XML_READER, LibraryReader::create),
            Target.callFrom("lucee/transformer/library/tag/TagLibFactory", XML_READER, LibraryReader::create),
            Target.callFrom(BUNDLE_LOADER, BUNDLE_LOADER + ".loadBundleInfo", Shortcuts::leaveBundleUnread),
            Target.in("org/apache/felix/framework/util/MultiReleaseContent", "wrap(", Shortcuts::readCoreDirectly));

    public static void premain(String options, Instrumentation instrumentation) throws Exception {
        CappedLog.install();
        Coverage.instrumentation = instrumentation;
        if (Boolean.getBoolean("wheelslsp.owned")) {
            endWithOwner();
        }
        Map<String, Set<Module>> opens = Map.of("java.lang", Set.of(Agent.class.getModule()));
        instrumentation.redefineModule(Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        Weaver.install(instrumentation, TARGETS);
    }

    /** The same, when a jar's manifest names the agent. */
    public static void agentmain(String options, Instrumentation instrumentation) throws Exception {
        premain(options, instrumentation);
    }

    /** The process that started the engine holds its input open, until it ends in whatever way. */
    private static void endWithOwner() {
        Thread watch = new Thread(() -> {
            try {
                System.in.readAllBytes();
            } catch (IOException closed) {
                // The owner has gone either way.
            }
            Runtime.getRuntime().halt(0);
        }, "wheelsLspOwner");
        watch.setDaemon(true);
        watch.start();
    }
}
