g4: play-web
