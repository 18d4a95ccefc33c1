<cfscript>
	// Copy this to app/db/seeds/development.cfm, for sample records. It runs after app/db/seeds.cfm.
	for (number = 1; number <= 30; number++) {
		seedOnce(modelName="Article", uniqueProperties="title", properties={title: "Article #number#"});
	}
</cfscript>
