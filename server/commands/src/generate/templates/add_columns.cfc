component extends={{ parent|cfml }} hint={{ hint|cfml }} {

	function up() {
		var t = changeTable(name={{ table|cfml }});
{% for column in columns %}
		t.{{ column.call }};
{% endfor %}
		t.change(addColumns=true);
{% for column in columns if column.indexed %}
		addIndex(table={{ table|cfml }}, columnNames={{ column.name|cfml }}, indexName={{ (table ~ "_" ~ column.name)|lower|cfml }}{{ ", unique=true" if column.unique else "" }});
{% endfor %}
	}

	function down() {
{% for column in columns %}
{% if column.indexed %}
		removeIndex(table={{ table|cfml }}, indexName={{ (table ~ "_" ~ column.name)|lower|cfml }});
{% endif %}
		removeColumn(table={{ table|cfml }}, columnName={{ column.name|cfml }});
{% endfor %}
	}

}
