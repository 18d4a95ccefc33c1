component extends={{ parent|cfml }} hint="Create the {{ table }} table" {

	function up() {
		var t = createTable(name={{ table|cfml }});
{% for column in columns %}
		t.{{ column.call }};
{% endfor %}
		t.create();
		addIndex(table={{ table|cfml }}, columnNames={{ (columns[0].name ~ "," ~ columns[1].name)|cfml }}, unique=true);
		addIndex(table={{ table|cfml }}, columnNames={{ columns[1].name|cfml }});
	}

	function down() {
		dropTable(name={{ table|cfml }});
	}

}
