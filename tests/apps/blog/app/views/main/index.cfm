<h1>blog</h1>
<p>The app is running. This page is <code>app/views/main/index.cfm</code>.</p>
