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
		try {
			withConnection(identify);
		} catch (any error) {
			refuseAsDown(error);
		}
		return this;
	}

	private function identify(required connection) {
		var metadata = connection.getMetaData();
		this.product = metadata.getDatabaseProductName();
		var description = job.agent("DatabaseAddress").of(metadata.getURL()).describe();
		this.isInMemory = description["name"] == ":memory:";
		// A URL without a database leads to the login's default one.
		if (!len(description["name"])) {
			description.put("name", connection.getCatalog() ?: "");
		}
		job.send("database", description);
	}

	private function refuseAsDown(required any error) {
		job.refuse("database_down", {"name": name, "cause": job.shown(reReplace(error.message, "^lucee\.[\w.]+:\s*", ""))});
	}

	any function withConnection(required function work) {
		var page = getPageContext();
		var manager = page.getDataSourceManager();
		var source = page.getDataSource(options.datasource);
		var pooled = manager.getConnection(page, source, options.username ?: source.getUsername(), options.password ?: source.getPassword());
		try {
			return work(pooled);
		} finally {
			manager.releaseConnection(page, pooled);
		}
	}

	/** A plain JDBC connection, outside Lucee's pool. It is closed when the job ends. */
	any function connectAnew() {
		var page = getPageContext();
		var source = page.getDataSource(options.datasource);
		try {
			return source.getConnection(page.getConfig(), options.username ?: source.getUsername(), options.password ?: source.getPassword());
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
