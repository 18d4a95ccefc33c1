component extends="Model" {

	function {{ constructor }}() {
{% for call in calls %}
		{{ call }};
{% endfor %}
	}

}
