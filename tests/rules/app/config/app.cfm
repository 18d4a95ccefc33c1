<cfscript>
this.datasources["forum"] = {class: "org.sqlite.JDBC", connectionString: "jdbc:sqlite:forum.db"};
</cfscript>
