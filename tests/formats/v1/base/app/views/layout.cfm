<cfoutput>#includeContent()##includePartial("/shared/note")#</cfoutput>
