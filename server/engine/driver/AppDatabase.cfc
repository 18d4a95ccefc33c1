/** The database of the started app's own datasource. */
component {

	/** In a test database, its one row says what the database was built from. */
	this.STAMP_TABLE = "wheels_lsp_stamp";

	/** Connects, and tells the client which database answered. `name` is the datasource as messages should call it. */
	function init(required job, required struct settings, required string name) {
		variables.job = arguments.job;
		variables.name = arguments.name;
		variables.options = {datasource: settings.dataSourceName};
		if (len(settings.dataSourceUserName ?: "")) {
			options.append({username: settings.dataSourceUserName, password: settings.dataSourcePassword});
		}
		variables.databases = job.agent("Databases");
		try {
			withConnection(identify);
		} catch (any error) {
			if (job.order.options.missingDatabase != "create" || databases.fault() != "missing") {
				refuseAsDown(error);
			}
			create();
		}
		return this;
	}

	private function create() {
		try {
			databases.createMissing();
			withConnection(identify);
		} catch (any error) {
			job.refuse("not_created", {"database": declaredAddress().describe(), "cause": causeOf(error)});
		}
	}

	private function identify(required connection) {
		var metadata = connection.getMetaData();
		this.product = metadata.getDatabaseProductName();
		// One that is not there may have a stand-in.
		var wasAbsent = databases.wasAbsent(source().getConnectionStringTranslated());
		var address = wasAbsent ? declaredAddress() : job.agent("DatabaseAddress").of(metadata.getURL(), user());
		var description = address.describe();
		this.isInMemory = description["name"] == ":memory:";
		// A URL without a database leads to the login's default one.
		if (!len(description["name"])) {
			description.put("name", connection.getCatalog() ?: "");
		}
		job.send("database", description);
		if (wasAbsent) {
			job.send("absent", description);
		}
	}

	private function source() {
		return getPageContext().getDataSource(options.datasource);
	}

	private string function user() {
		return options.username ?: source().getUsername() ?: "";
	}

	private function declaredAddress() {
		return job.agent("DatabaseAddress").of(source().getConnectionStringTranslated(), user());
	}

	private string function causeOf(required any error) {
		return job.shown(reReplace(error.message, "^(lucee|java)\.[\w.]+:\s*", ""));
	}

	private function refuseAsDown(required any error) {
		if (job.agent("Drivers").lacksJar()) {
			job.refuse("driver_not_fetched", {"name": name});
		}
		var driver = source().getClassDefinition();
		try {
			driver.getClazz();
		} catch (any missing) {
			job.refuse("no_driver", {"name": name, "class": driver.getClassName() ?: ""});
		}
		var fault = databases.fault();
		var facts = {"name": name, "database": declaredAddress().describe(), "cause": causeOf(error)};
		job.refuse("database_down", facts.append({"fault": len(fault) ? fault : "other"}));
	}

	any function withConnection(required function work) {
		var page = getPageContext();
		var manager = page.getDataSourceManager();
		var datasource = source();
		var pooled = manager.getConnection(page, datasource, options.username ?: datasource.getUsername(), options.password ?: datasource.getPassword());
		try {
			return work(pooled);
		} finally {
			manager.releaseConnection(page, pooled);
		}
	}

	/** A plain JDBC connection, outside Lucee's pool. It is closed when the job ends. */
	any function connectAnew() {
		var page = getPageContext();
		var datasource = source();
		try {
			return datasource.getConnection(page.getConfig(), options.username ?: datasource.getUsername(), options.password ?: datasource.getPassword());
		} catch (any error) {
			refuseAsDown(error);
		}
	}

	any function run(required string sql, array parameters = []) {
		return queryExecute(sql, parameters, options);
	}

	boolean function hasTable(required string table) {
		try {
			run("SELECT 1 FROM #table# WHERE 1 = 0");
			return true;
		} catch (database error) {
			// A table that is locked or forbidden is not missing, and must not look like "nothing applied".
			if (reFindNoCase("SQLITE_(BUSY|LOCKED|NOTADB|CORRUPT)|denied", error.message)) {
				refuseAsDown(error);
			}
			return false;
		}
	}

	string function stamp() {
		return hasTable(this.STAMP_TABLE) ? toString(run("SELECT stamp FROM #this.STAMP_TABLE#").stamp) : "";
	}

	function setStamp(required string text) {
		if (!hasTable(this.STAMP_TABLE)) {
			run("CREATE TABLE #this.STAMP_TABLE# (stamp VARCHAR(255) NOT NULL)");
		}
		transaction {
			run("DELETE FROM #this.STAMP_TABLE#");
			run("INSERT INTO #this.STAMP_TABLE# (stamp) VALUES (?)", [{value: text, cfsqltype: "varchar"}]);
		}
	}

}
