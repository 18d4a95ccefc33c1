component extends={{ parent|cfml }} hint={{ hint|cfml }} {

	function up() {
{% if not is_of_plugin %}
		keepDefinitionOnMySql();
{% endif %}
		renameColumn(table={{ table|cfml }}, columnName={{ old|cfml }}, newColumnName={{ new|cfml }});
	}

	function down() {
{% if not is_of_plugin %}
		keepDefinitionOnMySql();
{% endif %}
		renameColumn(table={{ table|cfml }}, columnName={{ new|cfml }}, newColumnName={{ old|cfml }});
	}

{% if not is_of_plugin %}
	// There, Wheels declares the column anew, and can lose its default or its auto-increment.
	// This statement keeps them. It needs MySQL 8 or MariaDB 10.5.
	private function keepDefinitionOnMySql() {
		if (this.adapter.adapterName() == "MySQL") {
			this.adapter.renameColumnInTable = function(name, columnName, newColumnName) {
				return "ALTER TABLE `#arguments.name#` RENAME COLUMN `#arguments.columnName#` TO `#arguments.newColumnName#`";
			};
		}
	}

{% endif %}
}
