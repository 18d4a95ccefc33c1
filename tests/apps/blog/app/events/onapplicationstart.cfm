<!--- Runs when the app starts. --->
