<cfscript>
	// Runs before the specs: each time since Wheels 4.1, and before that only when the test database is new.
	// Records that every spec needs can be created below, unless they are there already.
	migrationLog = application.wheels.migrator.migrateToLatest();
	if (FindNoCase("Error migrating", migrationLog)) {
		Throw(message="The test database could not be migrated.", detail=migrationLog);
	}
</cfscript>
