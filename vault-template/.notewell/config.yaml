# Settings for this vault. They travel with it in git, so nothing secret belongs here.
format: 1

# The folder for Notewell's own notes. If you change it, rename the folder too.
folder: Notewell

# How long typing must pause before your edits are committed.
commitAfterSeconds: 30

# Whether a capture also adds a "Linked from" section to notes of yours that it mentions.
linkedFromInYourNotes: false
