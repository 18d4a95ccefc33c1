<cfscript>
set(dataSourceName="forum");
</cfscript>
