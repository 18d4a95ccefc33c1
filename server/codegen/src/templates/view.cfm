{% if is_partial %}
<p>This partial is <code>{{ path }}</code>.</p>
{% else %}
<h1>{{ title }}</h1>
<p>This page is <code>{{ path }}</code>.</p>
{% endif %}
