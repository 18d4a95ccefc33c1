<cfscript>
// Written by wheels-lsp for one request to the dev server, and safe to delete. It answers what Wheels' bridge cannot.
settings = application.wheels;
answer = {};

function addressOf(required struct datasource) {
	var parts = [];
	for (var key in ["connectionString", "url", "host", "port", "database"]) {
		arrayAppend(parts, structKeyExists(datasource, key) ? datasource[key] : "");
	}
	return arrayToList(parts);
}

// Lucee knows every datasource's URL. Other engines tell only of those that the app declares.
function urlOf(required string name, required struct datasources) {
	try {
		return getPageContext().getDataSource(name).getConnectionStringTranslated();
	} catch (any unknown) {
		var declared = structKeyExists(datasources, name) ? datasources[name] : {};
		return structKeyExists(declared, "url") ? declared.url : "";
	}
}

function describe(required string address) {
	var kinds = {sqlite: "SQLite", h2: "H2", postgresql: "PostgreSQL", mysql: "MySQL", sqlserver: "SQL Server"};
	var protocol = listGetAt(address, 2, ":");
	var description = {"kind": structKeyExists(kinds, protocol) ? kinds[protocol] : protocol};
	var location = listFirst(reReplaceNoCase(address, "^jdbc:\w+:(file:|.*@)?", ""), "?;");
	if (find("//", address)) {
		description["host"] = listFirst(location, "/");
		location = reFindNoCase(";database(Name)?=", address) ? reReplaceNoCase(address, "^.*;database(Name)?=([^;]*).*$", "\2") : listRest(reReplace(location, "^/+", ""), "/");
	}
	description["name"] = location;
	return description;
}

function hasRows(required string table) {
	var options = {datasource: settings.dataSourceName, maxRows: 1};
	if (len(settings.dataSourceUserName)) {
		structAppend(options, {username: settings.dataSourceUserName, password: settings.dataSourcePassword});
	}
	try {
		return reFind("^[\w.]+$", table) && queryExecute("SELECT 1 FROM #table#", [], options).recordCount;
	} catch (database missing) {
		return false;
	}
}

function migrateTestDatabase() {
	var migrations = settings.migrator.getAvailableMigrations();
	var pending = [];
	for (var migration in migrations) {
		if (migration.status != "migrated") {
			arrayAppend(pending, migration.version);
		}
	}
	var output = arrayLen(pending) ? settings.migrator.migrateToLatest() : "";
	// Wheels' runner does this only for a database that has never been migrated.
	var isNew = arrayLen(pending) && arrayLen(pending) == arrayLen(migrations);
	if (isNew && !find("Error migrating", output) && fileExists(expandPath("/tests/populate.cfm"))) {
		application.wo.$include(template = "/tests/populate.cfm");
	}
	return {"pending": pending, "log": output};
}

if (url.task == "status") {
	if (structKeyExists(server, "lucee") && !structKeyExists(server, "boxlang")) {
		// Otherwise a file that was saved a moment ago may run in its old form.
		inspectTemplates();
	}
	if (!structKeyExists(settings, "wheelsLspStart")) {
		settings.wheelsLspStart = createUUID();
	}
	name = settings.dataSourceName;
	metadata = getApplicationMetadata();
	datasources = structKeyExists(metadata, "datasources") ? metadata.datasources : {};
	answer = {"start": settings.wheelsLspStart, "environment": settings.environment, "datasource": name, "twin": "missing"};
	addresses = {"database": urlOf(name, datasources), "testDatabase": urlOf(name & "_test", datasources)};
	for (key in addresses) {
		if (listLen(addresses[key], ":") > 2) {
			answer[key] = describe(addresses[key]);
		}
	}
	if (structKeyExists(datasources, name & "_test")) {
		isShared = structKeyExists(datasources, name) && addressOf(datasources[name]) == addressOf(datasources[name & "_test"]);
		answer["twin"] = isShared ? "shared" : "separate";
	}
} else if (url.task == "tablesWithRows") {
	answer = arrayFilter(listToArray(url.tables), hasRows);
} else if (url.task == "token") {
	csrf = createObject("component", structKeyExists(application, "wo") ? "wheels.controller.csrf" : "wheels.Controller");
	answer = {"token": structKeyExists(csrf, "$generateAuthenticityToken") ? csrf.$generateAuthenticityToken() : ""};
} else if (url.task == "forgetModels") {
	structClear(settings.models);
} else if (url.task == "stopTestApplication") {
	cfapplication(name = application.applicationName & "_wheelsTest");
	// Lucee makes the scope at its first use, and cannot stop an application without one.
	answer = {"hadStarted": structKeyExists(application, "wheels")};
	applicationStop();
} else if (url.task == "migrateTests") {
	cfsetting(requestTimeout = 1800);
	// The same switch that Wheels' own test runner makes.
	name = settings.dataSourceName;
	try {
		settings.dataSourceName = name & "_test";
		structClear(settings.models);
		answer = migrateTestDatabase();
	} finally {
		settings.dataSourceName = name;
		structClear(settings.models);
	}
}
</cfscript>
<cfcontent reset="true" type="application/json"><cfoutput>#serializeJSON(answer)#</cfoutput><cfabort>
