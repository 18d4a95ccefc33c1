<cfscript>
	mapper()
		.resources(name="posts", only="index,show")
		// CLI-Appends-Here
		.wildcard()
		.root(to="main##index", method="get")
	.end();
</cfscript>
