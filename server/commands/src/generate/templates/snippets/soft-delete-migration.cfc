// For a table made without timestamps(). Copy the functions into a new migration, and put in your table's name.
component extends="wheels.migrator.Migration" hint="Turn on soft delete" {

	function up() {
		addColumn(table="articles", columnType="datetime", columnName="deletedAt");
	}

	function down() {
		removeColumn(table="articles", columnName="deletedAt");
	}

}
