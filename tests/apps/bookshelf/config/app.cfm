<cfscript>
	this.name = "bookshelf";
	this.datasources["bookshelf"] = {class: "org.sqlite.JDBC", connectionString: "jdbc:sqlite:" & ExpandPath("db/books.sqlite")};
	this.datasources["bookshelf_test"] = {class: "org.sqlite.JDBC", connectionString: "jdbc:sqlite:" & ExpandPath("db/test.sqlite")};
</cfscript>
