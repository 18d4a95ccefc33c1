<cfscript>
	set(dataSourceName="blog");
	set(URLRewriting="On");
	set(reloadPassword=env("WHEELS_RELOAD_PASSWORD", ""));

	// CLI-Appends-Here
</cfscript>
