<cfscript>
	mapper()
		// CLI-Appends-Here
		.wildcard()
		.root(to="main##index", method="get")
	.end();
</cfscript>
