g4: inv-web
