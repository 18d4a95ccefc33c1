/** The app's datasources, and which of them stand in for which during tests. `agent/Connections.java` enforces that. */
component {

	/** `own` are those of config/app.cfm. As on a real server, they win over those of the server's files. */
	function init(required job, required struct own) {
		variables.job = arguments.job;
		variables.options = job.order.app;
		variables.isTest = options.database == "test";
		variables.declared = duplicate(options.datasources).append(duplicate(own));
		variables.unusable = duplicate(options.unusableDatasources);
		variables.logins = {};
		for (var name in declared.keyArray()) {
			read(name);
		}
		return this;
	}

	/** Only Lucee knows every way to write a datasource, and `agent/Drivers.java` adds those of other engines. */
	private function read(required string name) {
		try {
			job.keepSecret(declared[name].password ?: "");
			var reader = createObject("java", "lucee.runtime.listener.AppListenerUtil");
			logins[name] = loginOf(reader.toDataSource(getPageContext().getConfig(), name, declared[name], nullValue()));
			job.keepSecret(logins[name].password);
		} catch (any unreadable) {
			var driver = declared[name].driver ?: declared[name].dbdriver ?: declared[name].type ?: "";
			var hasUrl = len(declared[name].connectionString ?: "") > 0;
			unusable[name] = hasUrl ? job.shown(unreadable.message)
				: "it has no JDBC URL, and " & (len(driver) ? "the engine has no driver for `#driver#`." : "names no driver.");
			// Lucee would drop the others with it.
			declared.delete(name);
		}
	}

	private struct function loginOf(required source) {
		return {url: source.getConnectionStringTranslated(), user: source.getUsername() ?: "", password: source.getPassword() ?: ""};
	}

	/** What `this.datasources` should be. During tests, each name that has a `_test` twin leads there. */
	struct function visible() {
		var sources = duplicate(declared);
		for (var twin in declared.filter((name) => isTest && isTwin(name))) {
			sources[left(twin, -5)] = declared[twin];
		}
		return sources;
	}

	private string function targetOf(required string name) {
		return isTest && !isTwin(name) ? name & "_test" : name;
	}

	private boolean function isTwin(required string name) {
		return right(name, 5) == "_test" && len(name) > 5 && isDeclared(left(name, -5));
	}

	boolean function isDeclared(required string name) {
		return logins.keyExists(name) || unusable.keyExists(name);
	}

	function registerTwins() {
		for (var twin in logins.filter((name, login) => isTest && isTwin(name) && len(login.url))) {
			for (var other in logins) {
				if (!isTwin(other) && addressOf(twin).isSameAs(addressOf(other))) {
					job.refuse("shared_database", {"test": twin, "development": other});
				}
			}
			var login = logins[twin];
			job.agent("Connections").addTwin(addressOf(left(twin, -5)), login.url, login.user, login.password);
		}
	}

	/** Start-up code can add and replace datasources, with `application action="update"`. */
	function adoptChanges() {
		var hasChanged = false;
		for (var source in getPageContext().getApplicationContext().getDataSources() ?: []) {
			var name = source.getName();
			var login = loginOf(source);
			job.keepSecret(login.password);
			if (!isKnownAs(login, name) && !isKnownAs(login, targetOf(name))) {
				logins[name] = login;
				hasChanged = true;
			}
		}
		if (hasChanged) {
			registerTwins();
		}
	}

	private boolean function isKnownAs(required struct login, required string name) {
		return compare(login.url, logins[name].url ?: "") == 0 && compare(login.user, logins[name].user ?: "") == 0;
	}

	private function addressOf(required string name) {
		return job.agent("DatabaseAddress").of(logins[name].url ?: "", logins[name].user ?: "");
	}

	/** The database that `name` would lead to or, if it is not known, each that the app has. */
	array function describe(required string name) {
		var names = logins.keyExists(name) ? [name] : logins.keyArray().filter((each) => !isTwin(each)).sort("textNoCase");
		var usable = names.map((each) => targetOf(each)).filter((each) => len(logins[each].url ?: ""));
		return usable.map((each) => addressOf(each).describe());
	}

	/** Returns the `AppDatabase` of the app whose Wheels `settings` these are. */
	function connect(required struct settings) {
		var name = settings.dataSourceName;
		var wanted = targetOf(name);
		if (!logins.keyExists(wanted)) {
			if (unusable.keyExists(wanted)) {
				job.refuse("unusable_datasource", {"name": wanted, "cause": unusable[wanted]});
			}
			job.refuse(isTest && isDeclared(name) ? "no_test_datasource" : "no_datasource", {"name": name});
		}
		return new wheelslsp.AppDatabase(job, settings, wanted);
	}

}
