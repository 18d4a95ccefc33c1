<p>Nothing yet.</p>
