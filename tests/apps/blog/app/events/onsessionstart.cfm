<!--- Runs when a session starts. --->
