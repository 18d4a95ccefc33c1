/** Configures and starts the app for a job, and tells apart the ways in which that can fail. */
component {

	/** False if a job for migrations goes on after start-up code has failed. */
	this.hasAppStarted = false;

	/** Called while `app`, the Application.cfc, is being built, which is the last moment to change its settings. */
	function init(required job, required app) {
		variables.job = arguments.job;
		variables.app = arguments.app;
		variables.options = job.order.app;
		variables.datasources = new wheelslsp.Datasources(job, app.datasources ?: {});

		app.name = "wheelsLsp_" & options.database;
		app.datasources = datasources.visible();
		// The app's session store may be a shared cache or the development database.
		app.sessionStorage = "memory";
		app.sessionCluster = false;
		app.clientStorage = "memory";

		if (options.mailServers.len() && isNull(app.mailServers) && isNull(app.mails)) {
			app.mailServers = options.mailServers;
		}

		variables.ownMappings = duplicate(app.mappings ?: {});
		if (!request.wheelsLsp.isPage) {
			// With autoMigrateDatabase, starting the app would migrate unasked. It finds no files here.
			for (var folder in ["/app/migrator/migrations", "/migrator/migrations"]) {
				app.mappings[folder] = server.wheelsLsp.folder & "/empty";
			}
		}
		return this;
	}

	function start() {
		var probe = new wheelslsp.SettingsProbe(app.env ?: {});
		if (options.isProduction || probe.readEnvironment() == "production") {
			requireConsent(() => probe.productionDatasource());
		}
		if (!options.allowProduction) {
			job.agent("Connections").forbidInProduction(application);
		}
		datasources.registerTwins();
		try {
			app.$runAppEvent("onApplicationStart");
			this.hasAppStarted = true;
		} catch (any error) {
			survive(originalOf(error));
		}
		checkSettings(application.wheels);
		if (!request.wheelsLsp.isPage) {
			application action="update" mappings=ownMappings;
		}

		if (options.forMigrations || datasources.isDeclared(application.wheels.dataSourceName)) {
			job.database = datasources.connect(application.wheels);
		}
		if (options.runsRequestEvents) {
			runRequestEvents();
		}
	}

	/** Takes a job for migrations on to where a job in the app begins. */
	function enterRequest() {
		options.append({forMigrations: false, runsRequestEvents: true});
		runRequestEvents();
	}

	private function runRequestEvents() {
		try {
			app.$runAppEvent("onSessionStart");
			app.$runAppEvent("onRequestStart");
		} catch (any error) {
			job.refuse("start_up", {"exception": job.describe(error)});
		}
	}

	private function requireConsent(required function datasourceName) {
		if (!options.allowProduction) {
			job.agent("Connections").forbid();
			job.refuse("production", {"databases": datasources.describe(datasourceName())});
		}
	}

	/** Takes in what start-up code has settled, as far as it got. */
	private function checkSettings(required struct settings) {
		job.keepSecret(settings.reloadPassword ?: "");
		job.keepSecret(settings.dataSourcePassword ?: "");
		datasources.adoptChanges();
		if (trim(settings.environment ?: "") == "production") {
			requireConsent(() => settings.dataSourceName ?: "");
		}
	}

	/** Start-up code may read a table that a pending migration creates. Any other failure ends the job. */
	private function survive(required any error) {
		var settings = isNull(application.wheels.environment) ? application["$wheels"] ?: {} : application.wheels;
		checkSettings(settings);
		var hasFailedToConnect = len(job.agent("Databases").fault()) || job.agent("Drivers").lacksJar();
		var isAboutData = reFindNoCase("database|sql|TableNotFound|ColumnNotFound|DataSource", error.type) > 0;
		if ((isAboutData || hasFailedToConnect) && settings.keyExists("dataSourceName")) {
			datasources.connect(settings);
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
