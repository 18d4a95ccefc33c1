/** Learns the app's environment before any of its start-up code can reach a production database. */
component {

	/** The environment that config/environment.cfm sets, or "" if it needs more of Wheels than `set` and `env`. */
	string function read(required struct appEnv) {
		variables.environment = "";
		variables.appEnv = arguments.appEnv;
		this.env = arguments.appEnv;
		application.env = arguments.appEnv;
		// Early builds of Wheels 3 keep their configuration under app/.
		var folder = directoryExists(expandPath("/wheelslsproot/config")) ? "config" : "app/config";
		try {
			savecontent variable="local.ignoredOutput" {
				include "/wheelslsproot/#folder#/environment.cfm";
			}
		} catch (any ignored) {
			// The real start-up reports the error, and the environment is checked again after it.
		}
		structDelete(application, "env");
		return variables.environment;
	}

	function set(string environment = variables.environment) {
		variables.environment = arguments.environment;
	}

	private function env(required string name, any default = "") {
		return variables.appEnv[name] ?: server.system.environment[name] ?: arguments.default;
	}

}
