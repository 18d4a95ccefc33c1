<cfscript>
	// Runs inside public/Application.cfc, so anything in its `this` scope can be set here.
	this.name = "blog";

	this.datasources["blog"] = {
		class: "org.sqlite.JDBC",
		connectionString: "jdbc:sqlite:" & this.projectDir & "db/development.sqlite"
	};

	// Specs run against the datasource whose name ends in _test.
	this.datasources["blog_test"] = {
		class: "org.sqlite.JDBC",
		connectionString: "jdbc:sqlite:" & this.projectDir & "db/test.sqlite"
	};

	// CLI-Appends-Here
</cfscript>
