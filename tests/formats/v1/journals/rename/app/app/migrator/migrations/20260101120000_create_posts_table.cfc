component extends="wheels.migrator.Migration" hint="Create the posts table" {

	function up() {
		var t = createTable(name="posts");
		t.string(columnNames="title", allowNull=false);
		t.text(columnNames="body");
		t.timestamps();
		t.create();
	}

	function down() {
		dropTable(name="posts");
	}

}
