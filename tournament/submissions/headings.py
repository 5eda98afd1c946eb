"""The headings whose meaning is known, in letters only. Other columns go by what they hold.

Of several in one file, the earlier here is preferred.
"""

WHOLE_NAME = ("student", "studentname", "fullname")
NAME = ("name",)  # It may be the whole name, or either part.
FIRST_NAME = ("firstname", "givenname", "forename", "first", "vorname", "prenom")
LAST_NAME = ("lastname", "surname", "familyname", "last", "nachname", "nom")
NUMBER = ("id", "sid", "studentid", "userid", "idnumber", "studentnumber", "sisuserid")
GITHUB_USER = ("githubusername",)
USER_NAME = (*GITHUB_USER, "username", "login", "loginid", "sisloginid", "netid")
IDENTIFIER = ("identifier",)
EMAIL = ("email", "emailaddress")

KNOWN = {*WHOLE_NAME, *NAME, *FIRST_NAME, *LAST_NAME, *NUMBER, *USER_NAME, *IDENTIFIER, *EMAIL}
