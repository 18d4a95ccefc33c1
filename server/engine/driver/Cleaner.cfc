/** Made before a job, it puts the engine back afterwards, so that a warm engine answers as a cold one. */
component {

	function init() {
		variables.serverKeys = structKeyArray(server);
		variables.configFile = server.wheelsLsp.folder & "/lucee-server/context/.CFConfig.json";
		variables.config = fileRead(configFile, "utf-8");
		return this;
	}

	/** Returns false if something is left that only ends with the JVM. */
	boolean function clean(required job, required numeric graceMillis) {
		var page = getPageContext();
		var haveThreadsEnded = job.agent("Isolation").stopWork(graceMillis);
		if (!isNull(job.order.app)) {
			endApp();
		}
		emptyPools();
		job.agent("Isolation").forgetState();
		job.agent("Leftovers").clearScopes(page.getCFMLFactory().getScopeContext(), job.order.options.keepsSessions);

		for (var key in structKeyArray(server)) {
			if (!serverKeys.findNoCase(key)) {
				structDelete(server, key);
			}
		}
		// Where `cfcache` keeps its pages.
		emptyFolder(page.getConfig().getCacheDir().getAbsolutePath());

		// `cfadmin` and `configImport()` save their settings there. A launch writes the file anew.
		return haveThreadsEnded && compare(fileRead(configFile, "utf-8"), config) == 0;
	}

	function emptyPools() {
		var page = getPageContext();
		page.getDataSourceManager().release();
		for (var pool in page.getConfig().getDatasourceConnectionPools().toArray()) {
			pool.clear();
		}
	}

	private function endApp() {
		for (var step in [() => sessionInvalidate(), () => applicationStop()]) {
			try {
				step();
			} catch (any ignored) {
				// The app failed before there was anything to end.
			}
		}
	}

	private function emptyFolder(required string folder) {
		for (var path in directoryExists(folder) ? directoryList(folder) : []) {
			if (directoryExists(path)) {
				directoryDelete(path, true);
			} else {
				fileDelete(path);
			}
		}
	}

}
