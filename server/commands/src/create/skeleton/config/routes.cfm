<cfscript>
	// There is no wildcard(), because it would reach every action without the middleware of its own route.
	mapper()
		// CLI-Appends-Here
		.root(to="main##index", method="get")
	.end();
</cfscript>
