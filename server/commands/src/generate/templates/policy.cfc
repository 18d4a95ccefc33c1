/**
 * Who may do what with a {{ model }}. Each function sees variables.user, which is empty for a guest, and variables.record.
 */
component extends="Policy" {
{% for action in ["index", "show", "new", "create", "edit", "update", "delete"] %}

	public boolean function {{ action }}() {
		return false;
	}
{% endfor %}

}
