/** Lucee calls this once it is up. It reads what the launcher left and starts the watchdog that ends the JVM. */
component {

	function onServerStart() {
		// Lucee calls it again when the app has it reload its settings.
		if (server.keyExists("wheelsLsp")) {
			return;
		}
		var folder = server.system.properties["catalina.base"];
		var launchText = fileRead(folder & "/launch.json", "utf-8");
		server.wheelsLsp = {
			folder: folder,
			launchText: launchText,
			launch: deserializeJSON(launchText),
			lastUsed: getTickCount()
		};

		thread name="wheelsLspWatchdog" {
			setting requestTimeout=999999999;
			try {
				while (isWanted(server.wheelsLsp)) {
					sleep(100);
				}
			} catch (any error) {
				systemOutput(error, true);
			} finally {
				createObject("java", "java.lang.Runtime").getRuntime().halt(0);
			}
		}
		fileWrite(folder & "/ready", "");
	}

	private boolean function isWanted(required struct engine) {
		// Removing or replacing this file stops the engine, even one too busy to answer a request.
		var launchFile = engine.folder & "/launch.json";
		if (!fileExists(launchFile) || compare(fileRead(launchFile, "utf-8"), engine.launchText) != 0) {
			return false;
		}
		// It was replaced before this engine first read it.
		if (engine.launch.port != server.system.properties["wheelslsp.port"]) {
			return false;
		}
		var running = engine.job ?: false;
		if (!isObject(running)) {
			return getTickCount() - engine.lastUsed < engine.launch.idleMillis;
		}
		if (running.clientIsAlive()) {
			engine.lastUsed = getTickCount();
			return true;
		}
		return getTickCount() - engine.lastUsed < running.order.graceMillis;
	}

}
