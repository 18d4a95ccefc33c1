<cfscript>
	// One of development, testing, maintenance and production.
	set(environment="development");
</cfscript>
