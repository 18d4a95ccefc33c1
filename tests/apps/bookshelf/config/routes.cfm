<cfscript>
	mapper()
		.resources(name="books", only="index,show")
		.root(to="books##index", method="get")
	.end();
</cfscript>
