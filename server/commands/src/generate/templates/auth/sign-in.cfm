<cfparam name="problem">
<cfset pageTitle = "Sign in">
<cfoutput>
<h1>Sign in</h1>
<cfif Len(problem)>
	<div role="alert"><p>#EncodeForHTML(problem)#</p></div>
</cfif>
#startFormTag(route="signIn", method="post")#
	<p>
		<label for="email">Email</label><br>
		<input type="email" id="email" name="email" value="#EncodeForHTMLAttribute(textParam("email"))#" autocomplete="username" required>
	</p>
	<p>
		<label for="password">Password</label><br>
		<input type="password" id="password" name="password" autocomplete="current-password" required>
	</p>
	<p><button type="submit">Sign in</button></p>
#endFormTag()#
<p>No account yet? #linkTo(route="signUp", text="Create one")#.</p>
</cfoutput>
