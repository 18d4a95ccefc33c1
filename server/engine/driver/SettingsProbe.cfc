/** Learns what the app's configuration sets, before any of its start-up code can reach a production database. */
component {

	function init(required struct appEnv) {
		variables.appEnv = arguments.appEnv;
		this.env = arguments.appEnv;
		variables.$found = {};
		return this;
	}

	string function readEnvironment() {
		read("environment.cfm");
		return trim($found.environment ?: "");
	}

	/** Only for a start that is refused, as the files would otherwise run twice. */
	string function productionDatasource() {
		read("settings.cfm");
		read("production/settings.cfm");
		return $found.dataSourceName ?: "";
	}

	/** Gets as far as the file needs no more of Wheels than `set` and `env`. */
	private function read(required string file) {
		application.env = appEnv;
		// Early builds of Wheels 3 keep their configuration under app/.
		var folder = directoryExists(expandPath("/wheelslsproot/config")) ? "config" : "app/config";
		try {
			savecontent variable="local.ignoredOutput" {
				include "/wheelslsproot/#folder#/#arguments.file#";
			}
		} catch (any ignored) {
			// The real start-up reports the error, and the environment is checked again during it.
		}
		structDelete(application, "env");
	}

	function set() {
		structAppend($found, arguments);
	}

	private function env(required string name, any default = "") {
		return variables.appEnv[name] ?: server.system.environment[name] ?: arguments.default;
	}

}
