<cfscript>
	// Runs once, when the test database is new. Records that every spec needs can be created below.
	migrationLog = application.wheels.migrator.migrateToLatest();
	if (FindNoCase("Error migrating", migrationLog)) {
		Throw(message="The test database could not be migrated.", detail=migrationLog);
	}
</cfscript>
