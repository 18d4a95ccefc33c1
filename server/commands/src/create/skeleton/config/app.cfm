<cfscript>
	// Runs inside public/Application.cfc, so anything in its `this` scope can be set here.
	this.name = {{ name|cfml }};

{% if sqlite %}
	this.datasources[{{ datasource|cfml }}] = {
		class: "org.sqlite.JDBC",
		connectionString: "jdbc:sqlite:" & this.projectDir & "db/development.sqlite"
	};

	// Specs run against the datasource whose name ends in _test.
	this.datasources[{{ (datasource ~ "_test")|cfml }}] = {
		class: "org.sqlite.JDBC",
		connectionString: "jdbc:sqlite:" & this.projectDir & "db/test.sqlite"
	};
{% else %}
	// Define this.datasources[{{ datasource|cfml }}] here, and this.datasources[{{ (datasource ~ "_test")|cfml }}] for specs.
{% endif %}

	// CLI-Appends-Here
</cfscript>
