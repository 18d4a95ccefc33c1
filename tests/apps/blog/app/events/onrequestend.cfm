<!--- Runs after each request. --->
