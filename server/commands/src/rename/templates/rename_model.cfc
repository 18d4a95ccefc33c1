component extends={{ parent|cfml }} hint={{ hint|cfml }} {

	function up() {
{% for statement in up %}
		execute({{ statement|cfml }});
{% endfor %}
{% if table %}
		renameTable(oldName={{ table[0]|cfml }}, newName={{ table[1]|cfml }});
{% endif %}
	}

	function down() {
{% if table %}
		renameTable(oldName={{ table[1]|cfml }}, newName={{ table[0]|cfml }});
{% endif %}
{% for statement in down %}
		execute({{ statement|cfml }});
{% endfor %}
	}

}
