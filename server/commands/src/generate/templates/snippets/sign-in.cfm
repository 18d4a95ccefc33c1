<cfoutput>
<h1>Sign in</h1>
#startFormTag(route="session", method="post")#
	<p>#textFieldTag(name="email", type="email", label="Email address", autocomplete="username", required=true)#</p>
	<p>#passwordFieldTag(name="password", label="Password", autocomplete="current-password", required=true)#</p>
	<p><button type="submit">Sign in</button></p>
#endFormTag()#
</cfoutput>
