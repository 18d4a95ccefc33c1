component extends={{ parent|cfml }} {

	function run() {
		describe({{ title|cfml }}, function() {
{% for case in cases %}
{% if not loop.first %}

{% endif %}
			it({{ case.title|cfml }}, function() {
{% for statement in case.statements %}
				{{ statement|replace("\n", "\n\t\t\t\t") }};
{% endfor %}
			});
{% endfor %}
		});
	}

}
