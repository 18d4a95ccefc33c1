component extends={{ parent|cfml }} hint={{ ("Drop the " ~ table ~ " table")|cfml }} {

	function up() {
		dropTable(name={{ table|cfml }});
	}

	// The rows do not come back.
	function down() {
{% for statement in statements %}
		{{ statement }};
{% endfor %}
	}

}
