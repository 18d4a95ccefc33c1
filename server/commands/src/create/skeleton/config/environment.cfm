<cfscript>
	// WHEELS_ENV comes from .env, or else from the server's own variables.
	set(environment=env("WHEELS_ENV", "development"));

	// Wheels would take a misspelt `production` for another environment, and show errors to visitors.
	if (!ListFind("development,testing,maintenance,production", get("environment"))) {
		Throw(message="WHEELS_ENV must be development, testing, maintenance or production, or not be set.");
	}
</cfscript>
