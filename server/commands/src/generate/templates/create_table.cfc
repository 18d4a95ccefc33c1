component extends={{ parent|cfml }} hint="Create the {{ table }} table" {

	function up() {
		var t = createTable(name={{ table|cfml }});
{% for column in columns %}
		t.{{ column.call }};
{% endfor %}
		t.timestamps();
		t.create();
{% for column in columns if column.indexed %}
		addIndex(table={{ table|cfml }}, columnNames={{ column.name|cfml }}{{ ", unique=true" if column.unique else "" }});
{% endfor %}
	}

	function down() {
		dropTable(name={{ table|cfml }});
	}

}
