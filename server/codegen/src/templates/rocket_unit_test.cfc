component extends={{ parent|cfml }} {
{% for case in cases %}

	function test_{{ case.title|replace(" ", "_") }}() {
{% for statement in case.statements %}
		{{ statement|replace("\n", "\n\t\t") }};
{% endfor %}
	}
{% endfor %}

}
