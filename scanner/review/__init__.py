"""`drivesift review`: a web app on this machine, in which a person decides on what was found."""
