<cfoutput>#includeContent()##includePartial("/parts/aside")#</cfoutput>
