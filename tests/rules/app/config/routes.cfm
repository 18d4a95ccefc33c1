<cfscript>
mapper()
	.resources(name="posts", nested=true)
		.resources(name="replies", controller="posts", only="index")
	.end()
	.resources("comments")
	// more routes
	.wildcard()
.end();
</cfscript>
