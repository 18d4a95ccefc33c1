<cfinclude template="wheels/index.cfm">
