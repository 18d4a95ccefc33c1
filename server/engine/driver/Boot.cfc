/** Configures and starts the app for a job, and tells apart the ways in which that can fail. */
component {

	/** Called while `app`, the Application.cfc, is being built, which is the last moment to change its settings. */
	function init(required job, required app) {
		variables.job = arguments.job;
		variables.app = arguments.app;
		variables.options = job.order.app;
		variables.datasources = new wheelslsp.Datasources(job, app.datasources ?: {});

		app.name = "wheelsLsp_" & options.database;
		app.datasources = options.database == "test" ? datasources.forTests() : datasources.all();
		for (var key in ["datasource", "defaultDatasource"]) {
			// A default datasource written in place has no name, so no test twin.
			if (options.database == "test" && isStruct(app[key] ?: "")) {
				structDelete(app, key);
			}
		}
		// The app's session store may be a shared cache or the development database.
		app.sessionStorage = "memory";
		app.sessionCluster = false;
		app.clientStorage = "memory";

		variables.ownMappings = duplicate(app.mappings ?: {});
		if (options.forMigrations) {
			// With autoMigrateDatabase, starting the app would migrate, even for a dry run. It finds no files here.
			app.mappings["/app/migrator/migrations"] = server.wheelsLsp.folder & "/empty";
		}
		return this;
	}

	function start() {
		requireConsent(new wheelslsp.EnvironmentProbe().read(app.env ?: {}));
		try {
			app.$runAppEvent("onApplicationStart");
		} catch (any error) {
			survive(originalOf(error));
		}
		job.keepSecret(application.wheels.reloadPassword ?: "");
		job.keepSecret(application.wheels.dataSourcePassword ?: "");
		requireConsent(application.wheels.environment);

		if (options.forMigrations) {
			application action="update" mappings=ownMappings;
			datasources.requireReachable(application.wheels);
			return;
		}
		if (datasources.isDeclared(application.wheels.dataSourceName)) {
			datasources.requireReachable(application.wheels);
		}
		if (!options.runsRequestEvents) {
			return;
		}
		try {
			app.$runAppEvent("onSessionStart");
			app.$runAppEvent("onRequestStart");
		} catch (any error) {
			job.refuse("start_up", {"exception": job.describe(error)});
		}
	}

	private function requireConsent(required string environment) {
		if (environment == "production" && !options.allowProduction) {
			job.refuse("production");
		}
	}

	/** Start-up code may read a table that a pending migration creates. Any other failure ends the job. */
	private function survive(required any error) {
		var settings = application.wheels ?: application["$wheels"] ?: {};
		job.keepSecret(settings.reloadPassword ?: "");
		job.keepSecret(settings.dataSourcePassword ?: "");
		var isAboutData = reFindNoCase("database|sql|TableNotFound|ColumnNotFound|DataSource", error.type) > 0;
		if (isAboutData && settings.keyExists("dataSourceName")) {
			requireConsent(settings.environment);
			datasources.requireReachable(settings);
		}
		if (!isAboutData || !options.forMigrations || isNull(application.wheels.migratorTableName)) {
			job.refuse("start_up", {"exception": job.describe(error)});
		}
	}

	/** Wheels 4 replaces an error in a config file with one that has no line. Including the file again brings it back. */
	private any function originalOf(required any error) {
		if (error.type == "Wheels.ConfigIncludeFailed") {
			try {
				application.wo.$include(template = listGetAt(error.message, 2, "'"));
			} catch (any original) {
				return original;
			}
		}
		return error;
	}

}
