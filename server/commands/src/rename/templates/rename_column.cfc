component extends="wheels.migrator.Migration" hint={{ hint|cfml }} {

{% if in_sql %}
	// On MySQL, renameColumn() declares the column anew, and can lose its default or its auto-increment.
	// This statement keeps them. It needs MySQL 8 or MariaDB 10.5.
	function up() {
		execute({{ up|cfml }});
	}

	function down() {
		execute({{ down|cfml }});
	}
{% else %}
	function up() {
		renameColumn(table={{ table|cfml }}, columnName={{ old|cfml }}, newColumnName={{ new|cfml }});
	}

	function down() {
		renameColumn(table={{ table|cfml }}, columnName={{ new|cfml }}, newColumnName={{ old|cfml }});
	}
{% endif %}

}
