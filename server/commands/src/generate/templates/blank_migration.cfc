component extends="wheels.migrator.Migration" hint={{ hint|cfml }} {

	function up() {
	}

	function down() {
	}

}
