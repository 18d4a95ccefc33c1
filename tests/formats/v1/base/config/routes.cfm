<cfscript>
mapper()
	// CLI-Appends-Here
	.resources(name="posts", only="index")
	.end();
</cfscript>
