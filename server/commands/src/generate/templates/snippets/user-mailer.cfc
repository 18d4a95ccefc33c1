// Copy this to app/mailers/UserMailer.cfc, and write the text in app/views/mailers/welcome.cfm.
// In an action: new app.mailers.UserMailer().sendWelcome(controller=this, user=user);
component {

	public void function sendWelcome(required any controller, required any user) {
		arguments.controller.sendEmail(
			template="/mailers/welcome",
			layout=false,
			from="hello@example.com",
			to=arguments.user.email,
			subject="Welcome",
			user=arguments.user
		);
	}

}
