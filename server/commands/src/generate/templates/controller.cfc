component extends={{ parent|cfml }} {
{% for action in actions %}

	function {{ action.name }}() {
{% if action.statement %}
		{{ action.statement }};
{% endif %}
	}
{% endfor %}

}
