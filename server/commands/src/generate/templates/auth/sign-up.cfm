<cfparam name="account">
<cfset pageTitle = "Sign up">
<cfoutput>
<h1>Sign up</h1>
<cfif account.hasErrors()>
	<div role="alert">
		<p>The account was not created:</p>
		#errorMessagesFor("account")#
	</div>
</cfif>
#startFormTag(route="signUp", method="post")#
	<input type="hidden" name="formId" value="#CreateUUID()#">
	<p>
		<label for="email">Email</label><br>
		<input type="email" id="email" name="email" aria-describedby="email-error" aria-invalid="#account.hasErrors("email")#" value="#EncodeForHTMLAttribute(account.email ?: "")#" autocomplete="username" required>
		<span id="email-error">#errorMessageOn(objectName="account", property="email")#</span>
	</p>
	<p>
		<label for="password">Password</label><br>
		<input type="password" id="password" name="password" aria-describedby="password-hint" aria-invalid="#account.hasErrors("password")#" minlength="12" autocomplete="new-password" required><br>
		<span id="password-hint">Use 12 characters or more.</span>
	</p>
	<p><button type="submit">Sign up</button></p>
#endFormTag()#
</cfoutput>
