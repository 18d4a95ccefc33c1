/** The app's datasources, and the rule that keeps tests away from all but their own. */
component {

	variables.defaultPorts = {postgresql: 5432, mysql: 3306, mariadb: 3306, sqlserver: 1433};

	/** `own` are those of config/app.cfm. As on a real server, they win over those of the server's files. */
	function init(required job, required struct own) {
		variables.job = arguments.job;
		variables.options = job.order.app;
		variables.declared = duplicate(options.datasources).append(duplicate(own));
		for (var name in declared) {
			var source = declared[name];
			job.keepSecret(source.password ?: "");
			// Nothing is downloaded, so the driver at hand stands in for the version asked for.
			source.delete("bundleVersion");
			if ((source.class ?: "") contains "sqlite") {
				source.delete("bundleName");
			}
		}
		return this;
	}

	struct function all() {
		return declared;
	}

	boolean function isDeclared(required string name) {
		return declared.keyExists(name) || options.unusableDatasources.keyExists(name);
	}

	/** Each name leads to its `_test` twin, and a name without a twin does not exist. */
	struct function forTests() {
		var twins = declared.filter((name) => right(name, 5) == "_test" && len(name) > 5 && isDeclared(left(name, -5)));
		var visible = duplicate(twins);
		for (var twin in twins) {
			visible[left(twin, -5)] = twins[twin];
			for (var other in declared) {
				if (!twins.keyExists(other) && isSameDatabase(twins[twin], declared[other])) {
					job.refuse("shared_database", {"test": twin, "development": other});
				}
			}
		}
		variables.visible = local.visible;
		return local.visible;
	}

	function requireReachable(required struct settings) {
		var name = settings.dataSourceName;
		var isTest = options.database == "test";
		var wanted = isTest && !(right(name, 5) == "_test" && visible.keyExists(name)) ? name & "_test" : name;
		if (!(isTest ? visible : declared).keyExists(name)) {
			if (options.unusableDatasources.keyExists(wanted)) {
				job.refuse("unusable_datasource", {"name": wanted, "cause": options.unusableDatasources[wanted]});
			}
			job.refuse(isTest && isDeclared(name) ? "no_test_datasource" : "no_datasource", {"name": name});
		}
		var connection = {type: "version", name: "local.version", datasource: name};
		if (len(settings.dataSourceUserName ?: "")) {
			connection.append({username: settings.dataSourceUserName, password: settings.dataSourcePassword});
		}
		try {
			dbinfo attributeCollection=connection;
			request.wheelsLsp.databaseProduct = local.version.database_productname;
		} catch (any error) {
			job.refuse("database_down", {"name": wanted, "cause": job.redact(reReplace(error.message, "^lucee\.[\w.]+:\s*", ""))});
		}
	}

	/** Judged from the settings alone: finding out by connecting would already touch the development database. */
	private boolean function isSameDatabase(required struct first, required struct second) {
		var a = locate(first);
		var b = locate(second);
		if (a.keyExists("file") || b.keyExists("file")) {
			return len(a.file ?: "") && len(b.file ?: "") && isSameFile(a.file, b.file);
		}
		return a.database == b.database && a.schema == b.schema && a.port == b.port && isSameHost(a.host, b.host);
	}

	private struct function locate(required struct source) {
		var address = source.connectionString ?: source.url ?: source.dsn ?: "";
		for (var part in ["host", "port", "database"]) {
			address = replaceNoCase(address, "{#part#}", source[part] ?: "", "all");
		}
		var file = groups("^jdbc:(?:sqlite|h2):(file:)?([^?;]*)", address);
		if (file.len()) {
			var isInMemory = reFindNoCase(":memory:|^jdbc:h2:mem:|mode=memory", address) > 0;
			return {file: isInMemory ? "" : len(file[1]) ? urlDecode(replace(file[2], "+", "%2B", "all")) : file[2]};
		}
		var parts = groups("^jdbc:(?:jtds:)?(\w+):(?://(?:[^/@]*@)?(\[[^\]]*\]|[^:/;?]*)(?::(\d+))?/?)?([^?;]*)", address);
		if (!parts.len()) {
			parts = [source.type ?: source.driver ?: "", source.host ?: "", source.port ?: "", source.database ?: ""];
		}
		return {
			host: len(parts[2]) ? parts[2] : "localhost",
			port: len(parts[3]) ? parts[3] : defaultPorts[parts[1]] ?: "",
			database: urlDecode(groups(";database(?:Name)?=([^;]*)", address)[1] ?: parts[4]),
			schema: groups("[?&]currentSchema=([^&,]*)", address)[1] ?: "public"
		};
	}

	private array function groups(required string pattern, required string text) {
		var matcher = createObject("java", "java.util.regex.Pattern").compile("(?i)" & pattern).matcher(text);
		var found = [];
		if (matcher.find()) {
			for (var index = 1; index <= matcher.groupCount(); index++) {
				found.append(matcher.group(javaCast("int", index)) ?: "");
			}
		}
		return found;
	}

	private boolean function isSameFile(required string first, required string second) {
		var a = createObject("java", "java.io.File").init(first).getCanonicalFile();
		var b = createObject("java", "java.io.File").init(second).getCanonicalFile();
		return a.equals(b) || (a.exists() && b.exists() && createObject("java", "java.nio.file.Files").isSameFile(a.toPath(), b.toPath()));
	}

	private boolean function isSameHost(required string first, required string second) {
		if (first == second) {
			return true;
		}
		try {
			var a = createObject("java", "java.net.InetAddress").getByName(first);
			var b = createObject("java", "java.net.InetAddress").getByName(second);
			return a.equals(b) || (a.isLoopbackAddress() && b.isLoopbackAddress());
		} catch (java.net.UnknownHostException unknown) {
			return false;
		}
	}

}
