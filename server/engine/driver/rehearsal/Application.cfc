component {

	this.name = "rehearsal";
	this.sessionManagement = true;
	this.sessionTimeout = createTimeSpan(0, 0, 1, 0);
	this.mappings["/sample"] = getDirectoryFromPath(getCurrentTemplatePath());
	this.datasources["sample"] = {
		class: "org.sqlite.JDBC",
		connectionString: "jdbc:sqlite:" & server.system.properties["catalina.base"] & "/tmp/sample.sqlite"
	};

	function onApplicationStart() {
		application.sample = new sample.Sample();
	}

	function onRequest(required string page) {
		application.sample.useDatabase();
		application.sample.useLanguage();
		application.sample.useSystem();
		include "page.cfm";
		sessionInvalidate();
		applicationStop();
	}

}
