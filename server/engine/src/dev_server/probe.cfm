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
	if (structKeyExists(datasources, name & "_test")) {
		isShared = structKeyExists(datasources, name) && addressOf(datasources[name]) == addressOf(datasources[name & "_test"]);
		answer["twin"] = isShared ? "shared" : "separate";
	}
} else if (url.task == "token") {
	csrf = createObject("component", structKeyExists(application, "wo") ? "wheels.controller.csrf" : "wheels.Controller");
	answer = {"token": csrf.$generateAuthenticityToken()};
} else if (url.task == "forgetModels") {
	structClear(settings.models);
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
