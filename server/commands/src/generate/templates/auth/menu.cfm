<cfoutput>
<cfif IsObject(signedInUser())>
	<li class="account">#buttonTo(route="signOut", method="delete", text="Sign out")#</li>
<cfelse>
	<li class="account">#linkTo(route="signIn", text="Sign in")#</li>
	<li class="account">#linkTo(route="signUp", text="Sign up")#</li>
</cfif>
</cfoutput>
