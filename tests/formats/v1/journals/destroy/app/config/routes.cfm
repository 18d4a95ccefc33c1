<cfscript>
mapper()
	// CLI-Appends-Here
	.end();
</cfscript>
