/** The app's datasources, and which of them stand in for which during tests. `agent/Connections.java` enforces that. */
component {

	/** `own` are those of config/app.cfm. As on a real server, they win over those of the server's files. */
	function init(required job, required struct own) {
		variables.job = arguments.job;
		variables.options = job.order.app;
		variables.isTest = options.database == "test";
		variables.declared = duplicate(options.datasources).append(duplicate(own));
		for (var name in declared) {
			adaptToEngine(declared[name]);
		}
		variables.logins = declared.map((name, source) => loginOfDeclared(name, source));
		return this;
	}

	/** Nothing is downloaded, so the driver at hand stands in for the version asked for. */
	private function adaptToEngine(required struct source) {
		job.keepSecret(source.password ?: "");
		var class = source.class ?: "";
		if (class == "org.h2.Driver" && len(source.bundleVersion ?: "")) {
			job.agent("H2").prefer(source.bundleVersion);
		}
		source.delete("bundleVersion");
		if (class == "org.h2.Driver" || class == "org.sqlite.JDBC") {
			source.delete("bundleName");
		}
	}

	/** Only Lucee knows every way to write a datasource. One that it cannot read leads nowhere. */
	private struct function loginOfDeclared(required string name, required struct source) {
		try {
			var reader = createObject("java", "lucee.runtime.listener.AppListenerUtil");
			return loginOf(reader.toDataSource(getPageContext().getConfig(), name, source, nullValue()));
		} catch (any unreadable) {
			return {url: "", user: "", password: ""};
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
		return logins.keyExists(name) || options.unusableDatasources.keyExists(name);
	}

	function registerTwins() {
		for (var twin in logins.filter((name, login) => isTest && isTwin(name) && len(login.url))) {
			for (var other in logins) {
				if (!isTwin(other) && addressOf(twin).isSameAs(addressOf(other))) {
					job.refuse("shared_database", {"test": twin, "development": other});
				}
			}
			var login = logins[twin];
			job.agent("Connections").addTwin(logins[left(twin, -5)].url ?: "", login.url, login.user, login.password);
		}
	}

	/** Start-up code can add and replace datasources, with `application action="update"`. */
	function adoptChanges() {
		var hasChanged = false;
		for (var source in getPageContext().getApplicationContext().getDataSources() ?: []) {
			var name = source.getName();
			var login = loginOf(source);
			job.keepSecret(login.password);
			if (compare(login.url, logins[name].url ?: "") != 0 && compare(login.url, logins[targetOf(name)].url ?: "") != 0) {
				logins[name] = login;
				hasChanged = true;
			}
		}
		if (hasChanged) {
			registerTwins();
		}
	}

	private function addressOf(required string name) {
		return job.agent("DatabaseAddress").of(logins[name].url);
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
			if (options.unusableDatasources.keyExists(wanted)) {
				job.refuse("unusable_datasource", {"name": wanted, "cause": options.unusableDatasources[wanted]});
			}
			job.refuse(isTest && isDeclared(name) ? "no_test_datasource" : "no_datasource", {"name": name});
		}
		return new wheelslsp.AppDatabase(job, settings, wanted);
	}

}
