<cfset set(environment="development")>
