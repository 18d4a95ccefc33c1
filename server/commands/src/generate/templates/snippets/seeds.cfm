<cfscript>
	// Copy this to app/db/seeds.cfm, for records that every environment needs. `wheels-lsp seed` runs it.
	// seedOnce() skips a record whose unique properties are already there.
	for (name in ["Announcements", "Guides"]) {
		seedOnce(modelName="Category", uniqueProperties="name", properties={name: name});
	}
</cfscript>
