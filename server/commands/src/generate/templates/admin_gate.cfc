/**
 * The parent of the admin controllers. It keeps everyone out until isAdmin() says who may enter.
 */
component extends={{ parent|cfml }} {

	function config() {
{% for call in inherited %}
		{{ call }}
{% endfor %}
{% if has_sign_in %}
		filters(through="requireUser");
{% endif %}
		filters(through="requireAdmin");
	}

{% if has_sign_in %}
	private boolean function isAdmin() {
		return signedInAsAdmin();
	}
{% else %}
	// Decide here, as in: return StructKeyExists(session, "role") && session.role == "admin";
	private boolean function isAdmin() {
		return false;
	}
{% endif %}

	private function requireAdmin() {
		if (!isAdmin()) {
			renderText(text="These pages are for administrators.", status=403);
		}
	}

}
